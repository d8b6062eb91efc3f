# spanfold_embed(TARGET FUNCTION DIRECTORY [DEPENDS files...])
# Adds to TARGET a definition of `EmbeddedFiles FUNCTION()` (base/embedded.h) that holds every file of DIRECTORY.
# DEPENDS is for a directory that the build itself fills.
function(spanfold_embed target function directory)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" DEPENDS)
  if(NOT arg_DEPENDS)
    file(GLOB_RECURSE arg_DEPENDS CONFIGURE_DEPENDS ${directory}/*)
  endif()
  string(MAKE_C_IDENTIFIER ${function} symbol)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cc)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_embedded.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DDIRECTORY=${directory} -DOUTPUT=${output} -P ${script}
    DEPENDS ${script} ${arg_DEPENDS}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
