find_package(simdjson REQUIRED GLOBAL)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libbrotlidec libzip libzstd re2 zlib)

spanfold_library(formats PUBLIC spanfold_model simdjson::simdjson PRIVATE PkgConfig::codecs)
