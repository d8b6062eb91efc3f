#include "formats/sentry/scrub.h"

#include <string>
#include <vector>

#include <re2/re2.h>

#include "base/json.h"
#include "model/attribute_json.h"

namespace spanfold::formats::sentry {
namespace {

constexpr std::string_view kFiltered = "[Filtered]";

// Not `author`, `tokenizer` or a count of `tokens`.
const std::string kSecretName =
    R"((?:pass(?:wo?r?d|phrase)|pwd|secret|token|api[-_. ]?key|(?:private|access|secret)[-_. ]?key|auth|authorization|)"
    R"(cookies?|credentials?|jwt|[cx]srf|signature|sess(?:ion)?id))";

bool names_secret(std::string_view key) {
  static const RE2 kName("(?i:" + kSecretName + ")(?:$|[^a-z])|(?i:passwords|secrets)");
  return RE2::PartialMatch(key, kName);
}

std::string without_secrets(std::string text) {
  static const RE2 kHeader(R"((?i)((?:authorization|cookie): )[^\n"']+)");
  static const RE2 kScheme(R"((\b(?:Bearer|Basic) )[\w.~+/=-]*[\d.=_-][\w.~+/=-]*|(://[^\s/:@]*:)[^\s/@]+(@))");
  static const RE2 kQuoted("(?i)(" + kSecretName + R"(\\?["']?\s*(?:=>?|:)\s*\\?["'])[^"'\\]+)");
  static const RE2 kAssigned("(?i)(" + kSecretName + R"(=)[^\s&;,"'():\[]+)");
  static const RE2 kPassword(R"((?i)(password: )[^\s"'\[,]+)");
  RE2::GlobalReplace(&text, kScheme, "\\1\\2[Filtered]\\3");
  for (const RE2* pattern : {&kHeader, &kQuoted, &kAssigned, &kPassword})
    RE2::GlobalReplace(&text, *pattern, "\\1[Filtered]");
  return text;
}

// Its depth was limited when it was read.
void scrub_nested(json::value& value) {
  if (const json::string* text = value.if_string()) {
    value = without_secrets(std::string(*text));
  } else if (json::array* items = value.if_array()) {
    const bool is_secret_pair =
        items->size() == 2 && items->front().is_string() && names_secret(items->front().get_string());
    for (json::value& item : *items) scrub_nested(item);
    if (is_secret_pair) items->back() = kFiltered;
  } else if (json::object* members = value.if_object()) {
    for (auto& [key, member] : *members) {
      names_secret(key) && !member.is_bool() ? void(member = kFiltered) : scrub_nested(member);
    }
  }
}

Value scrub_value(const Attribute& attribute, Arena& arena) {
  const auto& [key, value] = attribute;
  if (names_secret(key) && value.type != ValueType::kBool) return Value::of_string(kFiltered);
  if (value.type == ValueType::kString) return Value::of_string(scrub(value.text, arena));
  if (value.type != ValueType::kArray && value.type != ValueType::kMap) return value;
  json::value nested = to_plain_json(value);
  scrub_nested(nested);
  return value_from_plain_json(nested, arena);
}

}  // namespace

std::string_view scrub(std::string_view text, Arena& arena) {
  return text.find_first_of(":= ") == std::string_view::npos ? text : arena.copy(without_secrets(std::string(text)));
}

Attributes scrub(Attributes attributes, Arena& arena) {
  std::vector<Attribute> scrubbed;
  scrubbed.reserve(attributes.size());
  for (const Attribute& attribute : attributes) scrubbed.push_back({attribute.key, scrub_value(attribute, arena)});
  return arena.copy<Attribute>(scrubbed);
}

}  // namespace spanfold::formats::sentry
