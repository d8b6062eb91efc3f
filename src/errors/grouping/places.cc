#include "errors/grouping/places.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.h"

namespace spanfold::errors {
namespace {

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

// A minifier's names have up to three characters, and change with each build.
bool has_minified_name(const Frame& frame) {
  const size_t length = script_function(frame.function).size();
  return frame.language == Language::kJavaScript && length > 0 &&
         (is_minified(frame) ? length <= 3 : in_browser(frame) && length <= 2);
}

// The name without what differs between engines, or what compilers number anew in each build or process.
std::string function_key(const Frame& frame) {
  static const RE2 kSerial(R"((\$|__|DisplayClass|\.func|\.gowrap|\|)[\d_.]*\d)");
  static const RE2 kViewNumbers(R"(__+\d+_\d+$)");
  static const RE2 kTemplateHash(R"([0-9a-f]{32,}|::h[0-9a-f]{16}$)");
  if (frame.language == Language::kJavaScript)
    return std::string(has_minified_name(frame) ? "" : script_function(frame.function));
  const bool is_ruby = frame.language == Language::kRuby;
  std::string name(is_ruby ? last_part(frame.function, " #.") : frame.function);
  RE2::GlobalReplace(&name, kTemplateHash, "");
  is_ruby ? RE2::GlobalReplace(&name, kViewNumbers, "") : RE2::GlobalReplace(&name, kSerial, "\\1");
  return name;
}

// The file's folder and name, without origin, query, version or bundle hash: `assets/cart` for
// `https://cdn.example/v12/assets/cart-BxT3k_9a.js?v=3`.
std::string file_key(const Frame& frame) {
  static const RE2 kOrigin(R"(^[\w-]+://[^/]*|[?#].*| line \d+ > .*)");
  static const RE2 kScriptName(R"(\.([cm]?[jt]sx?|vue|svelte|bundle)$)");
  static const RE2 kBase64Hash(R"([.-][\w-]{8}$)");
  static const RE2 kHash(R"((^|[._~-])([[:alpha:]]*\d[[:alnum:]]*|[a-f]{6,}\b))");
  static const RE2 kCompiledView(R"(^[0-9a-f]{32,})");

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
  } else {
    RE2::Replace(&name, kCompiledView, "");
  }
  return folder + "/" + name;
}

std::string frame_key(const Frame& frame) {
  using enum Language;
  const bool name_is_qualified =
      std::ranges::count(std::array{kJava, kDotNet, kGo, kBeam, kNative}, frame.language) > 0;
  return name_is_qualified ? function_key(frame) : fmt::format("{} {}", file_key(frame), function_key(frame));
}

}  // namespace

Place place_of(std::span<const Frame> frames, bool from_browser) {
  Place place;
  const Frame* last = nullptr;
  size_t taken = 0;
  for (const Frame& frame : frames) {
    if (frame.library) continue;
    // Only some browsers show who was waiting.
    if (last != nullptr && (from_browser || in_browser(frame)) && (frame.awaited || taken >= kTopBrowserFrames)) break;
    // The depth of a recursion is a value like any other.
    const bool is_obscure = has_minified_name(frame) || (is_minified(frame) && function_key(frame).empty());
    if (last != nullptr && !is_obscure && frame.function == last->function && frame.file == last->file) continue;
    if (last == nullptr) place = {{}, frame.language, function_key(frame).empty(), is_minified(frame)};
    last = &frame;
    std::string key = frame_key(frame);
    if (!is_obscure || place.keys.empty() || place.keys.back() != key) place.keys.push_back(std::move(key));
    if (++taken == kTopFrames) break;
  }
  return place;
}

}  // namespace spanfold::errors
