find_package(CLI11 REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(spanfold ${sources})
target_link_libraries(spanfold CLI11::CLI11 PkgConfig::yaml spanfold_app spanfold_client
                      spanfold_sync)
# Parsing a command line takes no time, and optimizing its library takes a minute.
set_source_files_properties(command.cc PROPERTIES COMPILE_OPTIONS -O0)
