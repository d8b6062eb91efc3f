pkg_check_modules(libpq REQUIRED IMPORTED_TARGET GLOBAL libpq)

spanfold_library(sync PUBLIC spanfold_activity spanfold_client PRIVATE PkgConfig::libpq)
