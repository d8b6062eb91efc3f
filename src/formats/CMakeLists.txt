find_package(simdjson REQUIRED GLOBAL)
find_package(yaml-cpp REQUIRED GLOBAL)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libbrotlidec libzip libzstd re2 zlib)

spanfold_library(formats PUBLIC spanfold_model simdjson::simdjson yaml-cpp PRIVATE PkgConfig::codecs)
