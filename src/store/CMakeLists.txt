pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

spanfold_library(store PUBLIC spanfold_engine spanfold_model spanfold_query PRIVATE spanfold_formats PkgConfig::zstd)
spanfold_embed(spanfold_store spanfold::store::schema_files ${CMAKE_CURRENT_SOURCE_DIR}/migrate/schema)
