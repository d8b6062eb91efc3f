#include "errors/grouping/stack.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "errors/grouping/libraries.h"
#include "model/error_event.h"

namespace spanfold::errors {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool strip_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

bool strip_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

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
    frame.line = *number;
    frame.file = frame.file.substr(0, colon);
  }
  return frame;
}

// V8's form is also the one in which the frames of every Sentry SDK are written out.
Language language_of_file(std::string_view file) {
  if (file.ends_with(".py")) return Language::kPython;
  if (file.ends_with(".rb")) return Language::kRuby;
  if (file.ends_with(".go")) return Language::kGo;
  if (file.ends_with(".cs")) return Language::kDotNet;
  return file.ends_with(".php") || file.ends_with(".rs") ? Language::kOther : Language::kJavaScript;
}

// `async Cart.total (https://shop.example/cart.js:10:5)`, or the location alone.
std::optional<Frame> read_v8(std::string_view call) {
  const bool awaited = strip_prefix(call, "async ");
  const bool named = call.contains(" (") && strip_suffix(call, ")");
  Frame frame = frame_at(Language::kJavaScript, named ? before(call, " (") : "", named ? after(call, " (") : call);
  if (!named && frame.line == 0) return std::nullopt;
  frame.language = language_of_file(frame.file);
  frame.awaited = awaited;
  return frame;
}

// Java: `app//shop.Cart.total(Cart.java:10) ~[shop.jar:1.2]`. .NET: `Shop.Cart.Total(Int32 id) in /src/Cart.cs:line
// 10`.
std::optional<Frame> read_managed(std::string_view call) {
  std::string_view function = before(call, "(");
  const std::string_view inside = before(after(call, "("), ")");
  if (!function.contains('.') || function.contains(' ') || !call.contains(')')) return std::nullopt;

  const bool has_no_file = inside.contains("Source") || inside == "Native Method" || inside == "<generated>";
  if (inside.contains('.') ? !inside.contains(' ') : has_no_file) {
    function = before(function, "/0x");  // The address of a hidden class.
    return frame_at(Language::kJava, function.substr(function.rfind('/') + 1), inside);
  }
  const std::string_view location = after(call, ") in ");
  return Frame{.language = Language::kDotNet,
               .function = function,
               .file = before(location, ":line "),
               .line = parse_number<uint32_t>(after(location, ":line ")).value_or(0)};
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

std::optional<Frame> read_frame(std::string_view line, std::string_view line_above) {
  if (strip_prefix(line, "at ")) {
    const auto frame = read_managed(line);
    return frame ? frame : read_v8(line);
  }
  if (const auto frame = read_python(line)) return frame;
  if (const auto frame = read_ruby(line)) return frame;
  if (const auto frame = read_go(line, line_above)) return frame;
  return read_gecko(line);
}

// What follows belongs to a cause or to another thread.
bool ends_exception(std::string_view line) {
  return std::ranges::any_of(std::initializer_list<std::string_view>{"Caused by:", "Suppressed:", "[cause]:",
                                                                     "goroutine ", "created by ", "+-+-"},
                             [&](std::string_view lead) { return line.starts_with(lead); });
}

}  // namespace

std::vector<Frame> parse_stack(std::string_view stack) {
  std::vector<Frame> frames;
  std::string_view line_above;
  for (std::string_view line : split(stack, '\n')) {
    line = trim(line);
    if (strip_prefix(line, "| ")) line = trim(line);  // The margin of a Python exception group.
    if (!frames.empty() && ends_exception(line)) break;
    // Python prints the causes first.
    if (line.starts_with("During handling of the above") || line.starts_with("The above exception was")) frames.clear();

    const bool marked = strip_suffix(line, kLibraryMark);
    if (auto frame = read_frame(line, line_above)) {
      frame->library = marked || is_library(*frame);
      frames.push_back(*frame);
      // Above Go's `panic` is only the code that recovered from it.
      if (frame->language == Language::kGo && frame->function == "panic") frames.clear();
    }
    line_above = line;
  }
  if (!frames.empty() && frames[0].language == Language::kPython && stack.contains("File \"")) {
    std::ranges::reverse(frames);
  }
  return frames;
}

}  // namespace spanfold::errors
