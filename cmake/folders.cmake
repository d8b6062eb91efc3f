# spanfold_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Builds the current folder's sources, and those of its subfolders, as spanfold_NAME.
function(spanfold_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  add_library(spanfold_${name} STATIC ${sources})
  target_include_directories(spanfold_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(spanfold_${name} ${ARGN})
endfunction()
