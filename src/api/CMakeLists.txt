pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

spanfold_library(api PUBLIC spanfold_activity spanfold_alerts spanfold_erasure spanfold_errors spanfold_logs spanfold_net spanfold_team spanfold_traces
                 PRIVATE PkgConfig::re2)
