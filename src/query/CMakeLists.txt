spanfold_library(query PUBLIC spanfold_engine)
