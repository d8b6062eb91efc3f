#include "engine/params.h"

namespace spanfold::engine {

void Params::append_escaped(std::string& out, std::string_view text, bool quoted) {
  if (quoted) out += '\'';
  for (const char c : text) {
    if (c == '\\' || c == '\'' || static_cast<unsigned char>(c) < ' ') {
      out += fmt::format("\\x{:02x}", c);
    } else {
      out += c;
    }
  }
  if (quoted) out += '\'';
}

}  // namespace spanfold::engine
