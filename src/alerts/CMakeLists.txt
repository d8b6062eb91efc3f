pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

spanfold_library(alerts PUBLIC spanfold_activity spanfold_errors spanfold_traces PRIVATE PkgConfig::re2)
