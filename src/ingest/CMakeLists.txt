spanfold_library(ingest PUBLIC spanfold_store)
