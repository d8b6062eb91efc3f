spanfold_library(model PUBLIC spanfold_base)
