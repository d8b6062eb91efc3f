find_package(CLI11 REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/command.cc$")
add_executable(spanfold ${sources})

# Parsing a command line takes no time, and optimizing its library takes a minute. It is linked last, or else its
# unoptimized copies of the standard library's functions would stand in for everyone's.
add_library(spanfold_command STATIC command.cc)
target_compile_options(spanfold_command PRIVATE -O0)
target_link_libraries(spanfold_command PRIVATE CLI11::CLI11 PkgConfig::yaml)
target_include_directories(spanfold_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(spanfold_command PRIVATE $<TARGET_PROPERTY:spanfold_base,INTERFACE_COMPILE_DEFINITIONS>)
target_link_libraries(spanfold PkgConfig::yaml spanfold_app spanfold_client spanfold_sync)
target_link_libraries(spanfold_base INTERFACE $<$<STREQUAL:$<TARGET_PROPERTY:NAME>,spanfold>:spanfold_command>)
