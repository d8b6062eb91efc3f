#include "model/message_template.h"

#include <array>

#include <re2/re2.h>

#include "base/text.h"

namespace spanfold {

std::string fill_template(std::string_view pattern, const TemplateValue& value_of) {
  static const RE2 kPlaceholder(
      R"(%%|%(?:\((\w+)\)|(\d+)\$)?[-+#0]?\d*(?:\.\d+)?l{0,2}[sdifrvqxojO@]|\{[@$]?([\w.]*)(?:[,:!][^{}\s"']*)?\})");
  std::string text;
  std::array<re2::StringPiece, 4> groups;
  for (size_t position = 0;
       kPlaceholder.Match(pattern, 0, pattern.size(), RE2::UNANCHORED, groups.data(), groups.size());) {
    const auto group = [&](size_t i) { return std::string(groups[i].data(), groups[i].size()); };
    const auto start = static_cast<size_t>(groups[0].data() - pattern.data());
    const auto from_one = parse_number<size_t>(group(2));
    text += pattern.substr(0, start);
    if (group(0) == "%%") {
      text += '%';
    } else if (from_one) {
      text += value_of(std::to_string(*from_one - 1), *from_one - 1).value_or(group(0));
    } else {
      text += value_of(group(1) + group(3), position++).value_or(group(0));
    }
    pattern.remove_prefix(start + groups[0].size());
  }
  return text.append(pattern);
}

}  // namespace spanfold
