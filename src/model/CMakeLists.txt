pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

spanfold_library(model PUBLIC spanfold_base PRIVATE PkgConfig::re2)
