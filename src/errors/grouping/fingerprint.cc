#include "errors/grouping/fingerprint.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.h"
#include "errors/grouping/mask.h"
#include "errors/grouping/stack.h"
#include "errors/grouping/stored_hash.h"

namespace spanfold::errors {
namespace {

constexpr size_t kGroupedMessageBytes = 8192;
constexpr size_t kTopFrames = 3;
// Further down, browsers disagree: Safari drops tail calls, and each shows other callbacks.
constexpr size_t kTopBrowserFrames = 2;

std::string_view last_part(std::string_view text, std::string_view separators) {
  return text.substr(text.find_last_of(separators) + 1);
}

bool in_browser(const Frame& frame) {
  return frame.language == Language::kJavaScript && frame.file.starts_with("http");
}

// `Cart.total [as sum]`, `new Cart` and Firefox's `render/total` give the bare name; `render/<` is anonymous.
std::string_view script_function(std::string_view function) {
  function = last_part(function.substr(0, function.find(" [as ")), "./");
  if (function.ends_with(" code") || function.starts_with('<') || function == "?") return "";
  function = last_part(function, " ");
  return function.substr(0, function.find('<'));
}

// The name without what differs between engines, or what compilers number anew in each build.
std::string function_key(const Frame& frame) {
  static const RE2 kSerial(R"((\$|__|DisplayClass|\.func|\.gowrap|\|)[\d_.]*\d)");
  if (frame.language == Language::kJavaScript) return std::string(script_function(frame.function));
  if (frame.language == Language::kRuby) return std::string(last_part(frame.function, " #."));
  std::string name(frame.function);
  RE2::GlobalReplace(&name, kSerial, "\\1");
  return name;
}

// The file's folder and name, without origin, query, version or bundle hash: `assets/cart` for
// `https://cdn.example/v12/assets/cart-BxT3k_9a.js?v=3`.
std::string file_key(const Frame& frame) {
  static const RE2 kOrigin(R"(^[\w-]+://[^/]*|[?#].*| line \d+ > .*)");
  static const RE2 kScriptName(R"(\.([cm]?[jt]sx?|vue|svelte|bundle)$)");
  static const RE2 kBase64Hash(R"([.-][\w-]{8}$)");
  static const RE2 kHash(R"((^|[._~-])([[:alpha:]]*\d[[:alnum:]]*|[a-f]{6,}\b))");

  std::string path(frame.file);
  RE2::GlobalReplace(&path, kOrigin, "");
  const bool is_script = RE2::Replace(&path, kScriptName, "");
  // An inline script goes by the address of its page.
  if (in_browser(frame) && !is_script) return "";

  std::string name(last_part(path, "/\\"));
  const std::string_view parent =
      std::string_view(path).substr(0, path.size() - std::min(path.size(), name.size() + 1));
  std::string folder(last_part(parent, "/\\"));
  if (std::ranges::any_of(folder, is_digit) || folder == ".") folder.clear();
  if (is_script) {
    // Eight lower-case letters are a word, such as the `checkout` of `page-checkout`.
    const std::string_view tail = std::string_view(name).substr(name.size() - std::min<size_t>(name.size(), 8));
    if (to_lower(tail) != tail || std::ranges::any_of(tail, is_digit)) RE2::Replace(&name, kBase64Hash, "");
    RE2::GlobalReplace(&name, kHash, "");
  }
  return folder + "/" + name;
}

std::string frame_key(const Frame& frame) {
  const bool name_is_qualified =
      frame.language == Language::kJava || frame.language == Language::kDotNet || frame.language == Language::kGo;
  return name_is_qualified ? function_key(frame) : fmt::format("{} {}", file_key(frame), function_key(frame));
}

// Innermost first, and only those of the application.
std::vector<Frame> top_frames(const std::vector<Frame>& frames) {
  std::vector<Frame> top;
  for (const Frame& frame : frames) {
    if (frame.library) continue;
    // Only some browsers show who was waiting.
    if (in_browser(frame) && !top.empty() && (frame.awaited || top.size() >= kTopBrowserFrames)) break;
    // The depth of a recursion is a value like any other.
    if (!top.empty() && frame.function == top.back().function && frame.file == top.back().file) continue;
    top.push_back(frame);
    if (top.size() == kTopFrames) break;
  }
  return top;
}

// Each JavaScript engine has its own words for the same fault.
bool is_engine_message(const ErrorEvent& event) {
  static const RE2 kType("(Type|Reference|Range|Syntax|Internal|URI)Error");
  static const RE2 kMessages(
      R"((?i)^(Uncaught )?(\w+Error: )?()"
      R"(can(not|'t) (read|set|access|destructure|convert|assign to|define|redefine|delete|add|create|use 'in'|mix)\b|)"
      R"(can't find variable|(undefined|null) (is not an object|has no properties)|\S+ is (undefined|null|read-only)$|)"
      R"(.* is not (a function|a constructor|defined|iterable|extensible|valid JSON)\b|)"
      R"(right(-hand)? side of |invalid ('in'|'instanceof') operand|invalid assignment to const|)"
      R"(assignment to (constant|undeclared)|attempted to assign to readonly|spread syntax requires|)"
      R"(maximum call stack size|too much recursion|invalid (array length|time value|date)$|array (size|length) (is|must)|)"
      R"(reduce of empty array|converting circular structure|cyclic object value|JSON\.stringify cannot|)"
      R"(unexpected (token|end of JSON)|.* in JSON at position|JSON\.parse: |JSON Parse error|)"
      R"(URI (malformed|error)|malformed URI|failed to fetch$|load failed$|NetworkError when attempting))");
  return RE2::FullMatch(event.type, kType) && RE2::PartialMatch(event.message, kMessages);
}

// A path in a span's name is a route, which tells operations apart.
std::string message_key(const ErrorEvent& event) {
  std::string message(event.message.substr(0, kGroupedMessageBytes));
  // An event's name holds no values, though with its dots it looks like a host.
  if (event.source == ErrorSource::kLog && first_text(event.attributes, {"event.name"}) == message) return message;
  if (event.message_is_span_name) {
    message.erase(std::min(message.find('?'), message.size()));
    std::ranges::replace(message, '/', ' ');
  }
  return mask(message);
}

Fingerprint hash_key(std::string_view key) { return {stored_hash(key, kGroupingVersion)}; }

}  // namespace

std::string grouping_key(std::string_view service, const ErrorEvent& event) {
  const std::vector<Frame> frames = top_frames(parse_stack(event.stack));
  const bool skip_message = !frames.empty() && frames[0].language == Language::kJavaScript && is_engine_message(event);
  // Firefox's name for a stack overflow.
  const std::string_view type = skip_message && event.type == "InternalError" ? "RangeError" : event.type;

  std::string key = fmt::format("{}\n{}\n", service, type);
  for (const Frame& frame : frames) key += frame_key(frame) + '\n';
  return skip_message ? key : key + message_key(event);
}

Fingerprint fingerprint_of(std::string_view service, const ErrorEvent& event) {
  static const RE2 kDefault(R"(\{\{ ?default ?\}\})");
  if (event.fingerprint.empty()) return hash_key(grouping_key(service, event));
  if (const auto own = Fingerprint::from_hex(event.fingerprint); event.fingerprint.size() == 16 && own && *own) {
    return *own;
  }
  if (RE2::FullMatch(event.fingerprint, kDefault)) return hash_key(grouping_key(service, event));

  std::string key(event.fingerprint);
  if (RE2::GlobalReplace(&key, kDefault, "") > 0) key += grouping_key(service, event);
  return hash_key(key);
}

}  // namespace spanfold::errors
