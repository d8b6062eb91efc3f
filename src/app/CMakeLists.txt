spanfold_library(app PUBLIC spanfold_api spanfold_demo spanfold_settling)

set(web ${PROJECT_SOURCE_DIR}/web)
set(pages ${CMAKE_CURRENT_BINARY_DIR}/pages)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(
  OUTPUT ${pages}/index.html
  COMMAND npm --prefix ${web} run --silent build -- --logLevel warn --emptyOutDir --outDir ${pages}
  DEPENDS ${page_sources} ${web}/index.html ${web}/package-lock.json ${web}/vite.config.ts
  COMMENT "Building the pages"
  VERBATIM)
spanfold_embed(spanfold_app spanfold::app::page_files ${pages} DEPENDS ${pages}/index.html)

set(api ${CMAKE_CURRENT_BINARY_DIR}/api)
file(MAKE_DIRECTORY ${api})
add_custom_command(
  OUTPUT ${api}/openapi.json
  COMMAND node_modules/.bin/yaml --json --single < docs/openapi.yaml > ${api}/openapi.json
  DEPENDS ${PROJECT_SOURCE_DIR}/docs/openapi.yaml
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
spanfold_embed(spanfold_app spanfold::app::api_files ${api} DEPENDS ${api}/openapi.json)
