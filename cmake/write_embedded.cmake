# Run by spanfold_embed: writes OUTPUT, a source file in which FUNCTION returns the files of DIRECTORY by name.
file(GLOB_RECURSE names RELATIVE ${DIRECTORY} ${DIRECTORY}/*)
set(rows "")
foreach(name IN LISTS names)
  file(READ ${DIRECTORY}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "    {\"${name}\", \"${bytes}\"sv},\n")
endforeach()

string(REGEX MATCH "^(.*)::([^:]+)$" matched ${FUNCTION})
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"
namespace ${CMAKE_MATCH_1} {
EmbeddedFiles ${CMAKE_MATCH_2}() {
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile kFiles[] = {\n${rows}  };
  return kFiles;
}
}
")
