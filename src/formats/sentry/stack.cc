#include "formats/sentry/stack.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include "model/error_event.h"

namespace spanfold::formats::sentry {
namespace {

std::vector<Element> exceptions_of(Element event) { return items_at(event, {"/exception/values", "/exception"}); }

// A number or a text.
std::string id_at(Element root, std::string_view pointer) {
  const auto id = element_at(root, pointer);
  return !id ? "" : id->is_string() ? std::string(id->get_string().value()) : simdjson::minify(*id);
}

// The thread that the exception names, else the one that crashed, else the current one, else the first.
std::vector<Element> frames_of_thread(Element event, Element exception) {
  std::vector<Element> threads = items_at(event, {"/threads/values", "/threads"});
  std::erase_if(threads, [](Element thread) { return items_at(thread, {"/stacktrace/frames"}).empty(); });
  if (threads.empty()) return items_at(event, {"/stacktrace/frames"});
  const std::string named = id_at(exception, "/thread_id");
  const auto claim = [&](Element thread) {
    return std::tuple(!named.empty() && id_at(thread, "/id") == named, is_true_at(thread, "/crashed"),
                      is_true_at(thread, "/current"));
  };
  return items_at(*std::ranges::max_element(threads, {}, claim), {"/stacktrace/frames"});
}

class StackWriter {
 public:
  StackWriter(Element event, Decoding& decoding) : platform_(text_at(event, "/platform")), decoding_(decoding) {}

  // Sentry lists callers before callees.
  void add(std::string_view lead, Element exception, const std::vector<Element>& frames) {
    const std::string_view type = text_at(exception, "/type");
    const std::string_view message = text_at(exception, "/value");
    text_ += fmt::format("{}{}{}{}{}", lead.empty() ? "" : "\n", lead, type, type.empty() ? "" : ": ",
                         message.substr(0, message.find('\n')));
    for (const Element frame : frames | std::views::reverse) add_frame(frame);
  }

  std::string take() { return text_.contains('\n') ? std::move(text_) : ""; }

 private:
  // In Java's form for Java, and otherwise in V8's.
  void add_frame(Element frame) {
    const bool is_java = platform_ == "java";
    std::string location = location_of(frame);
    if (is_java && !location.contains('.')) location = "Unknown Source";

    const std::string_view module = text_at(frame, "/module");
    std::string function(first_text_at(frame, {"/function", "/symbol"}));
    if (!module.empty() && (is_java || platform_ == "go")) function = fmt::format("{}.{}", module, function);
    if (function.empty() || function == "?") function = "<anonymous>";

    const auto in_app = element_at(frame, "/in_app");
    const bool is_library = in_app && in_app->is_bool() && !in_app->get_bool().value();
    text_ += fmt::format("\n    at {}{}({}){}", function, is_java ? "" : " ", location, is_library ? kLibraryMark : "");
  }

  // For a native frame, the binary names its owner better than the source file does.
  std::string location_of(Element frame) {
    constexpr auto kNative = std::to_array<std::string_view>({"native", "cocoa", "objc", "c"});
    const std::string_view file = first_text_at(frame, {"/abs_path", "/filename"});
    const std::string_view binary = text_at(frame, "/package");
    const bool is_native = std::ranges::count(kNative, platform_) > 0 || text_at(frame, "/platform") == "native";
    const bool by_binary = is_native && !binary.empty() && (file.empty() || !element_at(frame, "/in_app"));
    if (by_binary) return fmt::format("{}{}", kBinaryMark, binary);

    std::string location(file);
    for (const std::string_view field : {"/lineno", "/colno"}) {
      if (const auto number = element_at(frame, field))
        location += fmt::format(":{}", read_unsigned(*number, decoding_));
    }
    return location;
  }

  std::string_view platform_;
  Decoding& decoding_;
  std::string text_;
};

bool is_group(Element exception) { return is_true_at(exception, "/mechanism/is_exception_group"); }

// From the one that was raised, with each followed by those that name it as their parent. Without such names, each is
// the cause of the next in the list.
std::vector<std::pair<std::string_view, Element>> in_printed_order(const std::vector<Element>& exceptions,
                                                                   Element raised) {
  std::multimap<std::string, Element> by_parent;
  for (const Element exception : exceptions) {
    if (const std::string parent = id_at(exception, "/mechanism/parent_id"); !parent.empty())
      by_parent.emplace(parent, exception);
  }
  std::vector<std::pair<std::string_view, Element>> order;
  if (by_parent.size() + 1 != exceptions.size()) {
    for (const Element exception : exceptions | std::views::reverse)
      order.emplace_back(order.empty() ? "" : "Caused by: ", exception);
    return order;
  }
  for (decltype(order) pending{{"", raised}}; !pending.empty();) {
    const auto [lead, exception] = pending.back();
    pending.pop_back();
    const auto [first, end] = by_parent.equal_range(id_at(exception, "/mechanism/exception_id"));
    // A group within a group adds nothing but its members.
    if (lead != kHeldMark || !is_group(exception) || first == end) order.emplace_back(lead, exception);
    for (auto child = first; child != end; ++child) {
      const std::string_view source = text_at(child->second, "/mechanism/source");
      const bool is_held =
          source.contains('[') || (is_group(exception) && !source.contains("cause") && !source.contains("context"));
      // Java's suppressed exceptions are neither.
      if (!source.contains("suppressed")) pending.emplace_back(is_held ? kHeldMark : "Caused by: ", child->second);
    }
    by_parent.erase(first, end);
  }
  return order;
}

}  // namespace

std::optional<Element> raised_exception(Element event) {
  const std::vector<Element> exceptions = exceptions_of(event);
  if (exceptions.empty()) return std::nullopt;
  const auto root = std::find_if(exceptions.rbegin(), exceptions.rend(),
                                 [](Element exception) { return !element_at(exception, "/mechanism/parent_id"); });
  return root == exceptions.rend() ? exceptions.back() : *root;
}

std::string write_stack(Element event, Decoding& decoding) {
  StackWriter writer(event, decoding);
  const std::optional<Element> raised = raised_exception(event);
  if (!raised) {
    const std::vector<Element> frames = frames_of_thread(event, event);
    if (!frames.empty()) writer.add("", frames.front(), frames);
    return writer.take();
  }
  for (const auto& [lead, exception] : in_printed_order(exceptions_of(event), *raised)) {
    const std::vector<Element> frames = items_at(exception, {"/stacktrace/frames"});
    writer.add(lead, exception, frames.empty() && lead.empty() ? frames_of_thread(event, exception) : frames);
  }
  return writer.take();
}

}  // namespace spanfold::formats::sentry
