find_package(ZLIB REQUIRED GLOBAL)
pkg_check_modules(grpc REQUIRED IMPORTED_TARGET GLOBAL grpc++)

spanfold_library(net PUBLIC spanfold_access spanfold_formats PRIVATE OpenSSL::SSL PkgConfig::grpc ZLIB::ZLIB)
