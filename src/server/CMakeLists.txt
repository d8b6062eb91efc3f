find_package(OpenSSL REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
pkg_check_modules(grpc REQUIRED IMPORTED_TARGET GLOBAL grpc++)

spanfold_library(server
  PUBLIC
    spanfold_access
    spanfold_activity
    spanfold_errors
    spanfold_formats
    spanfold_ingest
    spanfold_traces
  PRIVATE OpenSSL::SSL PkgConfig::grpc ZLIB::ZLIB)

set(web ${PROJECT_SOURCE_DIR}/web)
set(pages ${CMAKE_CURRENT_BINARY_DIR}/pages)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(
  OUTPUT ${pages}/index.html
  COMMAND npm --prefix ${web} run --silent build -- --logLevel warn --emptyOutDir --outDir ${pages}
  DEPENDS ${page_sources} ${web}/index.html ${web}/package-lock.json ${web}/vite.config.ts
  COMMENT "Building the pages"
  VERBATIM)
spanfold_embed(spanfold_server spanfold::server::page_files ${pages} DEPENDS ${pages}/index.html)

set(api ${CMAKE_CURRENT_BINARY_DIR}/api)
file(MAKE_DIRECTORY ${api})
add_custom_command(
  OUTPUT ${api}/openapi.json
  COMMAND node_modules/.bin/yaml --json --single < docs/openapi.yaml > ${api}/openapi.json
  DEPENDS ${PROJECT_SOURCE_DIR}/docs/openapi.yaml
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
spanfold_embed(spanfold_server spanfold::server::api_files ${api} DEPENDS ${api}/openapi.json)
