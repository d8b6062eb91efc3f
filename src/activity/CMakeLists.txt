find_package(date REQUIRED)
find_package(yaml-cpp REQUIRED)

spanfold_library(activity PUBLIC spanfold_store PRIVATE date::date-tz yaml-cpp)
