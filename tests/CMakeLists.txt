find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests spend their time in the engine, so optimizing them would only slow the build.
set(CMAKE_CXX_FLAGS_RELEASE "-O0")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(clickhouse_node EXCLUDE_FROM_ALL support/clickhouse_node.cc)
target_link_libraries(clickhouse_node ${CMAKE_DL_LIBS})
target_link_options(clickhouse_node PRIVATE LINKER:--export-dynamic-symbol=recv)
add_custom_target(tests)
add_dependencies(tests clickhouse_node)

# The sources under tests/NAME test src/NAME, and become the program NAME_test.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(name IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  if(sources AND TARGET spanfold_${name})
    add_executable(${name}_test EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${name}_test PRIVATE .)
    target_link_libraries(${name}_test spanfold_${name} spanfold_ingest spanfold_traces GTest::gmock GTest::gtest_main
                          rapidcheck)
    add_test(NAME ${name} COMMAND ${name}_test)
    add_dependencies(tests ${name}_test)
  endif()
endforeach()

add_library(disk_shim SHARED EXCLUDE_FROM_ALL support/disk_shim.cc)
target_link_libraries(disk_shim ${CMAKE_DL_LIBS})
target_link_libraries(engine_test disk_shim)
target_link_libraries(traces_test spanfold_erasure)
add_subdirectory(fuzz)
