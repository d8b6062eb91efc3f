find_package(CURL REQUIRED)

spanfold_library(client PUBLIC spanfold_base PRIVATE CURL::libcurl)
