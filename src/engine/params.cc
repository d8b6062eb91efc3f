#include "engine/params.h"

#include "base/error.h"

namespace spanfold::engine {

void Params::adopt(const Params& other, std::string_view text) {
  for (const auto& [name, value] : other.values_) {
    if (!text.contains('{' + name + ':')) continue;
    const auto [known, is_new] = values_.try_emplace(name, value);
    if (!is_new && known->second != value) fail(Fault::kInternal, "the parameter {} has two values", name);
  }
}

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
