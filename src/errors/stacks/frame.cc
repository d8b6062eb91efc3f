#include "errors/stacks/frame.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/text.h"
#include "errors/pattern.h"
#include "errors/stacks/libraries.h"
#include "model/error_event.h"

namespace spanfold::errors {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

std::string_view before(std::string_view text, std::string_view mark) { return text.substr(0, text.find(mark)); }

std::string_view after(std::string_view text, std::string_view mark) {
  const size_t place = text.find(mark);
  return place == kNowhere ? "" : text.substr(place + mark.size());
}

// From `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN`.
Frame frame_at(Language language, std::string_view function, std::string_view location) {
  Frame frame{.language = language, .function = function, .file = location};
  for (int numbers = 0; numbers < 2; ++numbers) {
    const size_t colon = frame.file.rfind(':');
    const auto number = colon == kNowhere ? std::nullopt : parse_number<uint32_t>(frame.file.substr(colon + 1));
    if (!number) break;
    frame.column = std::exchange(frame.line, *number);
    frame.file = frame.file.substr(0, colon);
  }
  return frame;
}

// V8's form is also the one in which the frames of every Sentry SDK are written out.
Language language_of(const Frame& frame) {
  using enum Language;
  static const std::map<std::string_view, Language> kByExtension{
      {"py", kPython},  {"rb", kRuby},   {"erb", kRuby},  {"haml", kRuby},   {"slim", kRuby},  {"jbuilder", kRuby},
      {"go", kGo},      {"cs", kDotNet}, {"php", kPhp},   {"rs", kRust},     {"ex", kBeam},    {"exs", kBeam},
      {"erl", kBeam},   {"c", kNative},  {"cc", kNative}, {"cpp", kNative},  {"cxx", kNative}, {"h", kNative},
      {"hpp", kNative}, {"m", kNative},  {"mm", kNative}, {"swift", kNative}};
  if (frame.file.contains("://")) return kJavaScript;
  if (frame.file.empty() || frame.file.starts_with(kBinaryMark)) return kNative;
  const auto known = kByExtension.find(frame.file.substr(frame.file.rfind('.') + 1));
  return known == kByExtension.end() ? kJavaScript : known->second;
}

// `async Cart.total (https://shop.example/cart.js:10:5)`, or the location alone.
std::optional<Frame> read_v8(std::string_view call) {
  const bool awaited = strip_prefix(call, "async ");
  const size_t gap = call.contains(" (in ") ? call.rfind(" (in ") : call.find(" (");
  const bool named = gap != kNowhere && strip_suffix(call, ")");
  Frame frame = frame_at(Language::kJavaScript, named ? call.substr(0, gap) : "", named ? call.substr(gap + 2) : call);
  if (!named && frame.line == 0) return std::nullopt;
  frame.language = language_of(frame);
  strip_prefix(frame.file, kBinaryMark);
  frame.awaited = awaited;
  return frame;
}

// Java: `app//shop.Cart.total(Cart.java:10) ~[shop.jar:1.2]`, which PHP's SDK prints too.
// .NET: `Shop.Cart.Total(Int32 id) in /src/Cart.cs:line 10`, with its two words in the user's language.
std::optional<Frame> read_managed(std::string_view call) {
  static const RE2 kLocation(R"( \S+ (.+):\S+ (\d+)\.?$)");
  std::string_view function = before(call, "(");
  const std::string_view inside = before(after(call, "("), ")");
  if (!function.contains('.') || function.contains(' ') || !call.contains(')')) return std::nullopt;

  const bool has_no_file = inside.contains("Source") || inside == "Native Method" || inside == "<generated>";
  if (inside.contains('.') ? !inside.contains(' ') : has_no_file) {
    function = before(function, "/0x");  // The address of a hidden class.
    return frame_at(Language::kJava, function.substr(function.rfind('/') + 1), inside);
  }
  Frame frame{.language = Language::kDotNet, .function = function};
  if (re2::StringPiece file; RE2::FullMatch(after(call, ")"), kLocation, &file, &frame.line)) frame.file = view(file);
  return frame;
}

// What .NET prints for `at` in the other languages that it speaks.
bool is_translated_at(std::string_view word) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"bei", "à", "en", "em", "in", "w", "v", "в", "konum:", "場所", "在", "於",
                                       "위치:", "bij", "vid", "ved", "kohteessa"});
  return std::ranges::count(kWords, word) > 0;
}

// `File "/app/cart.py", line 10, in total`
std::optional<Frame> read_python(std::string_view line) {
  if (!strip_prefix(line, "File \"") || !line.contains("\", line ")) return std::nullopt;
  const std::string_view rest = after(line, "\", line ");
  return Frame{.language = Language::kPython,
               .function = after(rest, ", in "),
               .file = before(line, "\", line "),
               .line = parse_number<uint32_t>(before(rest, ",")).value_or(0)};
}

// `from /app/cart.rb:10:in 'Cart#total'`; before Ruby 3.4 the first quote is a backtick.
std::optional<Frame> read_ruby(std::string_view line) {
  strip_prefix(line, "from ");
  const std::string_view label = after(line, ":in ");
  if (!label.starts_with('`') && !label.starts_with('\'')) return std::nullopt;
  return frame_at(Language::kRuby, before(label.substr(1), "'"), before(line, ":in "));
}

// `\t/app/cart.go:10 +0x1d`, below `shop/cart.(*Cart).Total(0xc000012345)`.
std::optional<Frame> read_go(std::string_view line, std::string_view line_above) {
  const Frame frame = frame_at(Language::kGo, line_above.substr(0, line_above.rfind('(')), before(line, " +0x"));
  if (frame.line == 0 || !frame.file.ends_with(".go") || frame.function.contains(' ')) return std::nullopt;
  return frame;
}

// Firefox and Safari: `async*total@https://shop.example/cart.js:10:5`. Safari may leave out an empty name's `@`.
std::optional<Frame> read_gecko(std::string_view line) {
  const bool named = line.contains('@') && !before(line, "@").contains(':');
  Frame frame = frame_at(Language::kJavaScript, named ? before(line, "@") : "", named ? after(line, "@") : line);
  const bool is_script = frame.line > 0 && (named ? frame.file.contains('/') || frame.file.ends_with("js")
                                                  : frame.file.contains("://") && !frame.file.contains(' '));
  if (!is_script && frame.file != "[native code]") return std::nullopt;
  frame.awaited = strip_prefix(frame.function, "async ") || frame.function.contains('*');
  frame.function.remove_prefix(frame.function.rfind('*') + 1);
  return frame;
}

// `#0 /app/Cart.php(10): App\Cart->total(1)` or `#1 [internal function]: ...`
std::optional<Frame> read_php(std::string_view line) {
  static const RE2 kEntry(R"(#\d+ (?:(.+?)\((\d+)\)|\[internal function\]): ([^(]+).*)");
  re2::StringPiece file, number, function;
  if (!line.starts_with('#') || !RE2::FullMatch(line, kEntry, &file, &number, &function)) return std::nullopt;
  return Frame{Language::kPhp, view(function), view(file), parse_number<uint32_t>(view(number)).value_or(0)};
}

// Elixir: `(shop 0.3.0) lib/cart.ex:10: Shop.Cart.total/2`, or `:erlang.+(1, nil)` for a built-in function.
// Erlang: `in call from cart:total/2 (src/cart.erl, line 10)`.
std::optional<Frame> read_beam(std::string_view line) {
  static const RE2 kElixir(R"((?:\([\w.+ -]+\) )?(\S+\.(?:exs?|erl|h?eex)):(\d+): (?:anonymous fn\S* in )?([^(]+).*)");
  static const RE2 kBuiltIn(R"((?:\([\w.+ -]+\) )?(:[a-z]\w*\.[^\s(]+)(?:\(.*\)|/\d+))");
  static const RE2 kErlang(R"(in (?:function|call from) +(\S+)(?: \((.+)(?:, line |:)(\d+)\))?)");
  if (!line.contains(".e") && !line.contains(".h") && !line.starts_with("in ") && !line.starts_with('(') &&
      !line.starts_with(':'))
    return std::nullopt;
  re2::StringPiece file, number, function;
  if (!RE2::FullMatch(line, kElixir, &file, &number, &function) && !RE2::FullMatch(line, kBuiltIn, &function) &&
      !RE2::FullMatch(line, kErlang, &function, &file, &number))
    return std::nullopt;
  return Frame{Language::kBeam, view(function), view(file), parse_number<uint32_t>(view(number)).value_or(0)};
}

// `3: shop::cart::total`, perhaps with an address before it and a hash after it.
std::optional<Frame> read_rust(std::string_view line) {
  static const RE2 kEntry(R"(\d+: +(?:0x[0-9a-f]+ - )?(\S*::.+?|[\w<>]+)(?:::h[0-9a-f]{16})?)");
  re2::StringPiece function;
  if (line.empty() || !is_digit(line[0]) || !RE2::FullMatch(line, kEntry, &function)) return std::nullopt;
  return Frame{Language::kRust, view(function)};
}

std::optional<Frame> read_call(std::string_view line, std::string_view line_above) {
  if (strip_prefix(line, "at ")) {
    if (const auto above = read_rust(line_above)) return frame_at(Language::kRust, above->function, line);
    const auto frame = read_managed(line);
    return frame ? frame : read_v8(line);
  }
  if (is_translated_at(before(line, " "))) {
    if (const auto frame = read_managed(after(line, " "))) return frame;
  }
  for (const auto read : {read_python, read_ruby, read_php, read_beam}) {
    if (const auto frame = read(line)) return frame;
  }
  if (const auto frame = read_rust(line); frame && frame->function.contains("::")) return frame;
  if (const auto frame = read_go(line, line_above)) return frame;
  return read_gecko(line);
}

}  // namespace

std::optional<Frame> read_frame(std::string_view line, std::string_view line_above) {
  std::string_view call = line;
  const bool marked = strip_suffix(call, kLibraryMark);
  strip_suffix(call, " {");  // Node prints an error's properties after its last frame.
  strip_suffix(call, ",");
  std::optional<Frame> frame = read_call(call, line_above);
  if (frame) {
    frame->library = marked || is_library(*frame);
    frame->text = line;
  }
  return frame;
}

std::vector<Frame> read_erlang_term(std::string_view text) {
  static const RE2 kEntry(
      R"re(\{([\w'.]+,\s*[\w'/+*-]+),\s*(?:\d+|\[[^\]]*\]),\s*\[\{file,\s*"([^"]+)"\},\s*\{line,\s*(\d+)\})re");
  std::vector<Frame> frames;
  Frame frame{.language = Language::kBeam};
  for (re2::StringPiece rest = text, function, file;
       RE2::FindAndConsume(&rest, kEntry, &function, &file, &frame.line);) {
    frame.function = view(function);
    frame.file = view(file);
    frame.library = is_library(frame);
    frames.push_back(frame);
  }
  return frames;
}

bool is_minified(const Frame& frame) {
  constexpr uint32_t kWidestWrittenLine = 200;
  return frame.language == Language::kJavaScript && frame.column > 0 &&
         (frame.line == 1 || frame.column > kWidestWrittenLine || frame.file.contains(".min."));
}

}  // namespace spanfold::errors
