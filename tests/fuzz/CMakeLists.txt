# The targets are built into a test, or with the `fuzz` preset into libFuzzer's program.
file(GLOB targets CONFIGURE_DEPENDS *_targets.cc)

if(SPANFOLD_FUZZ)
  set(program fuzzer)
  # Only the server's parsers, since the rest of it is slow to build.
  set(net ${PROJECT_SOURCE_DIR}/src/net)
  add_executable(fuzzer fuzzer.cc ${targets} ${net}/http/parser.cc ${net}/paging.cc ${net}/parameters.cc)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  set(program fuzz_test)
  add_executable(fuzz_test EXCLUDE_FROM_ALL targets_test.cc ${targets})
  target_link_libraries(fuzz_test spanfold_net GTest::gtest_main)
  add_test(NAME fuzz COMMAND fuzz_test)
  add_dependencies(tests fuzz_test)
endif()

target_include_directories(${program} PRIVATE ..)
target_link_libraries(${program} spanfold_activity spanfold_alerts spanfold_errors spanfold_formats spanfold_traces GTest::gmock zstd)
spanfold_embed(${program} spanfold::fuzz::fixture_files ${PROJECT_SOURCE_DIR}/tests/formats/fixtures)
