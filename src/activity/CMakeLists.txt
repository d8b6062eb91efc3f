find_package(date REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

spanfold_library(activity PUBLIC spanfold_formats spanfold_store PRIVATE date::date-tz PkgConfig::re2)
