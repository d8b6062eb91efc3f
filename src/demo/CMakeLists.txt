spanfold_library(demo PUBLIC spanfold_model)
