spanfold_library(client PUBLIC spanfold_base)
