set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_custom_target(bench)
add_dependencies(bench clickhouse_node)

# bench/NAME.cc does what Node.js is too slow for or has no access to, and becomes build/bench/NAME.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} spanfold_client spanfold_demo spanfold_engine spanfold_formats)
  add_dependencies(bench ${name})
endforeach()
