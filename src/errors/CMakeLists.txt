find_package(OpenSSL REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(MURMURHASH murmurhash REQUIRED)
find_file(UAP_RULES regexes.yaml PATHS /usr/share/uap-core /usr/local/share/uap-core REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

spanfold_library(errors PUBLIC spanfold_formats spanfold_ingest PRIVATE OpenSSL::Crypto PkgConfig::re2 yaml-cpp ${MURMURHASH})

# Of uap-core's rules only the first section, on browsers, is built in.
file(READ ${UAP_RULES} rules)
string(FIND "${rules}" "\nos_parsers:" end)
string(SUBSTRING "${rules}" 0 ${end} rules)
file(GENERATE OUTPUT uap/browsers.yaml CONTENT "${rules}")
spanfold_embed(spanfold_errors spanfold::errors::browser_rule_files ${CMAKE_CURRENT_BINARY_DIR}/uap DEPENDS ${UAP_RULES})
