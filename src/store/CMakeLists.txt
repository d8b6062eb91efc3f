spanfold_library(store PUBLIC spanfold_engine spanfold_model)
spanfold_embed(spanfold_store spanfold::store::schema_files ${CMAKE_CURRENT_SOURCE_DIR}/schema)
