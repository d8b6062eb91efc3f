find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json GLOBAL)
find_package(CURL REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(OpenSSL REQUIRED GLOBAL)
find_package(spdlog REQUIRED GLOBAL)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

spanfold_library(base PUBLIC Boost::json CURL::libcurl fmt::fmt PRIVATE OpenSSL::Crypto spdlog::spdlog PkgConfig::xxhash)
target_compile_definitions(spanfold_base PUBLIC SPANFOLD_VERSION="${PROJECT_VERSION}")
