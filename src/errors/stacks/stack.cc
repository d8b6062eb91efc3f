#include "errors/stacks/stack.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>

#include "base/text.h"
#include "errors/pattern.h"
#include "model/error_event.h"

namespace spanfold::errors {
namespace {

// The longest line that can be a frame or a heading.
constexpr size_t kLongestLine = 4096;

size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }

// `Type: message`, or the type alone.
Exception headed(std::string_view heading) {
  const size_t colon = std::min(heading.find(": "), heading.size());
  std::string_view type = heading.substr(0, colon);
  strip_suffix(type, ":");
  if (type.contains(' ')) return {.message = heading};
  return {.type = type, .message = heading.substr(std::min(colon + 2, heading.size()))};
}

// The heading of a stack in a log, which may have any words before it.
std::optional<Exception> find_heading(std::string_view line) {
  static const RE2 kElixir(R"(\*\* \(([\w.]+)\) ?(.*))");
  static const RE2 kErlang(R"(exception (error|exit|throw): (.*))");
  static const RE2 kPanic(R"(\b(panic)(?:ked at)?:? (.*))");
  static const RE2 kNamed(
      R"((?:^|[\s:])((?:[\w$]+[.\\])*(?:[A-Z][\w$]*)?(?:Error|Exception|Throwable|Fault))(?: [\[(]\w+[\])])?(?:: (.*?)(?: in \S+\.php:\d+)?)?$)");
  static const RE2 kAlone(R"(^((?:[\w$]+[.\\])+[A-Z][\w$]*): (.*))");
  std::optional<Exception> found;
  for (const RE2* pattern : {&kElixir, &kErlang, &kPanic, &kNamed, &kAlone}) {
    if (re2::StringPiece type, message; !found && RE2::PartialMatch(line, *pattern, &type, &message))
      found = {view(type), view(message)};
  }
  // `Error: TypeError: ...` is about the second.
  const auto inner = found && found->type == "Error" ? headed(found->message) : Exception();
  return inner.type.ends_with("Error") || inner.type.ends_with("Exception") ? inner : found;
}

// Python prints the causes first, the outermost call first, and each exception's name last.
class PythonReader {
 public:
  std::vector<Exception> read(std::string_view stack) && {
    for (std::string_view line : split(stack, '\n')) {
      if (std::string_view inner = trim(line); strip_prefix(inner, "| ")) line = inner;  // The margin of a group.
      add(trim(line), indent_of(line));
    }
    end_chain();
    return std::move(all_);
  }

 private:
  void add(std::string_view line, size_t indent) {
    if (line.starts_with("+-")) {
      if (line.starts_with("+-+-") && !chain_.empty()) chain_.back().holds_others = true;
      return end_chain();
    }
    if (line.starts_with("During handling of the above") || line.starts_with("The above exception was")) {
      chain_.emplace_back();
    } else if (const auto frame = line.starts_with("File \"") ? read_frame(line, "") : std::nullopt) {
      current().frames.push_back(*frame);
      current().type = {};
      frame_indent_ = indent;
    } else if (!line.empty() && line != "|" && current().type.empty() &&
               (current().frames.empty() || indent < frame_indent_)) {
      const Exception named = headed(line);
      current().type = named.type;
      current().message = named.message;
    }
  }

  Exception& current() { return chain_.empty() ? chain_.emplace_back() : chain_.back(); }

  void end_chain() {
    if (chain_.empty()) return;
    for (Exception& exception : chain_) std::ranges::reverse(exception.frames);
    chain_.back().is_held = !all_.empty();
    std::move(chain_.rbegin(), chain_.rend(), std::back_inserter(all_));
    chain_.clear();
  }

  std::vector<Exception> all_;
  std::vector<Exception> chain_;
  size_t frame_indent_ = 0;
};

// All the others put a heading above its frames, and the innermost call first.
class TopDownReader {
 public:
  std::vector<Exception> read(std::string_view stack) && {
    std::string_view line_above;
    for (const std::string_view whole : split(stack, '\n')) {
      const std::string_view line = trim(whole).substr(0, kLongestLine);
      if (suppressed_at_ && indent_of(whole) >= *suppressed_at_) continue;
      suppressed_at_.reset();
      if (line.starts_with("Suppressed:")) {
        suppressed_at_ = std::max<size_t>(indent_of(whole), 1);
      } else if (!current().frames.empty() && (line.starts_with("goroutine ") || line.starts_with("created by "))) {
        break;
      } else if (const auto frame = read_frame(line, line_above)) {
        add(*frame);
      } else {
        add_other(line, line_above);
      }
      line_above = line;
    }
    return std::move(all_);
  }

 private:
  Exception& current() { return all_[open_.back()]; }

  void add(const Frame& frame) {
    static const RE2 kRubyHeading(R"(.*?': (.*) \(([\w:]+)\))");
    std::vector<Frame>& frames = current().frames;
    if (re2::StringPiece type, message;
        frame.language == Language::kRuby && RE2::FullMatch(frame.text, kRubyHeading, &message, &type)) {
      (frames.empty() ? current() : begin({})) = {view(type), view(message), {frame}};
      return;
    }
    // Rust gives the place of a frame on a line of its own.
    if (frame.language == Language::kRust && !frames.empty() && frames.back().file.empty() &&
        frames.back().function == frame.function)
      frames.pop_back();
    frames.push_back(frame);
    // Above Go's `panic` is only the code that recovered from it.
    if (frame.language == Language::kGo && frame.function == "panic") frames.clear();
  }

  void add_other(std::string_view line, std::string_view line_above) {
    static const RE2 kEndOfInner(R"((?i)--- .*(inner|intern|iç |wewn|vnitř|внутр|内部|內部|내부).* ---)");
    if (line.contains("---> ")) return add_inner(line);
    if (line.starts_with("--- ") && RE2::FullMatch(line, kEndOfInner)) {
      if (open_.size() > 1) open_.pop_back();
    } else if (strip_prefix(line, "Caused by: ") || strip_prefix(line, "[cause]: ")) {
      // Some SDKs list what a container holds as its causes.
      const bool is_member = is_container(all_[0].type) && !has_members_;
      begin(headed(line)).is_held = is_member;
    } else if (line.starts_with("Next ") && !current().frames.empty()) {  // PHP prints the causes first.
      all_.insert(all_.begin(), find_heading(line).value_or(Exception()));
      open_ = {0};
    } else if (line == "[errors]: [") {
      current().holds_others = in_list_ = true;
    } else if (strip_prefix(line, kHeldMark) || (in_list_ && find_heading(line))) {
      if (!std::exchange(has_members_, true)) current().holds_others = true;
      begin(headed(line)).is_held = true;
    } else if (all_.size() == 1 && current().frames.empty() && current().type.empty()) {
      current() = find_heading(line).value_or(Exception());
    } else if (line_above.contains("panicked at ") && line_above.ends_with(':')) {
      current().message = line;
    }
  }

  // .NET names the inner exceptions first, each after an arrow, and gives their frames from the innermost out.
  void add_inner(std::string_view line) {
    static const RE2 kNumbered(R"(\([^)]*\d\) (.*))");
    for (bool is_first = true; !line.empty(); is_first = false) {
      const size_t arrow = std::min(line.find("---> "), line.size());
      const std::string_view heading = trim(line.substr(0, arrow));
      line.remove_prefix(std::min(arrow + 5, line.size()));
      if (is_first) {
        if (all_.size() == 1 && current().type.empty()) current() = find_heading(heading).value_or(Exception());
        continue;
      }
      re2::StringPiece member;
      const bool is_held = RE2::FullMatch(heading, kNumbered, &member);
      open_.push_back(all_.size());
      all_.emplace_back(headed(is_held ? view(member) : heading)).is_held = is_held;
    }
  }

  Exception& begin(Exception exception) {
    open_ = {all_.size()};
    return all_.emplace_back(std::move(exception));
  }

  std::vector<Exception> all_{1};
  std::vector<size_t> open_{0};  // Frames belong to the last of these.
  std::optional<size_t> suppressed_at_;
  bool in_list_ = false;
  bool has_members_ = false;
};

}  // namespace

std::vector<Exception> parse_stack(std::string_view stack) {
  const bool is_python = stack.contains("File \"") && stack.contains("\", line ") && !stack.contains("\n    at ") &&
                         !stack.contains("\n\tat ");
  std::vector<Exception> all = is_python ? PythonReader().read(stack) : TopDownReader().read(stack);
  if (all.empty()) all.emplace_back();
  if (all[0].frames.empty() && stack.contains("{file,")) all[0].frames = read_erlang_term(stack);
  for (Exception& exception : all) exception.holds_others |= is_container(exception.type);
  return all;
}

bool is_container(std::string_view type) {
  return std::ranges::any_of(std::array{"ExceptionGroup", "AggregateException", "AggregateError"},
                             [&](const char* name) { return type.ends_with(name); });
}

std::string without_escapes(std::string_view text) {
  // Also as JSON, a shell or syslog have spelled them out.
  static const RE2 kEscape(
      R"((?:\x1b|\\u001[bB]|\\x1[bB]|\\033|#033)(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([A-Z0-9]))");
  std::string plain(text);
  if (text.contains('\x1b') || text.contains('\\') || text.contains('#')) RE2::GlobalReplace(&plain, kEscape, "");
  return plain;
}

}  // namespace spanfold::errors
