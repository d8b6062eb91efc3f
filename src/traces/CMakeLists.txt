spanfold_library(traces PUBLIC spanfold_store)
