#include "formats/sentry/event.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"

namespace spanfold::formats::sentry {
namespace {

using Pointers = std::initializer_list<std::string_view>;

std::optional<Element> element_at(Element root, std::string_view pointer) {
  Element element;
  if (root.at_pointer(pointer).get(element) != simdjson::SUCCESS || element.is_null()) return std::nullopt;
  return element;
}

std::string_view first_text_at(Element root, Pointers pointers) {
  for (const std::string_view pointer : pointers) {
    if (const std::string_view text = text_at(root, pointer); !text.empty()) return text;
  }
  return "";
}

// Of the first array that is there.
std::vector<Element> items_at(Element root, Pointers pointers) {
  std::vector<Element> items;
  for (const std::string_view pointer : pointers) {
    simdjson::dom::array array;
    if (root.at_pointer(pointer).get(array) != simdjson::SUCCESS) continue;
    for (const Element item : array) items.push_back(item);
    break;
  }
  return items;
}

// Tags and headers come as an object or as a list of pairs.
void for_each_pair(Element root, std::string_view pointer, Decoding& decoding, const auto& visit) {
  if (const auto pairs = element_at(root, pointer); pairs && pairs->is_object())
    for_each_member(*pairs, decoding, visit);
  for (const Element pair : items_at(root, {pointer})) {
    if (const auto value = element_at(pair, "/1")) visit(text_at(pair, "/0"), *value);
  }
}

// In Java's form for Java, and otherwise in V8's.
void append_frame(std::string& stack, Element frame, std::string_view platform, Decoding& decoding) {
  std::string location(first_text_at(frame, {"/abs_path", "/filename"}));
  for (const std::string_view field : {"/lineno", "/colno"}) {
    if (const auto number = element_at(frame, field)) location += fmt::format(":{}", read_unsigned(*number, decoding));
  }
  const std::string_view module = text_at(frame, "/module");
  std::string function(text_at(frame, "/function"));
  if (!module.empty() && (platform == "java" || platform == "go")) function = fmt::format("{}.{}", module, function);
  if (function.empty() || function == "?") function = "<anonymous>";

  const bool is_java = platform == "java";
  if (is_java && !location.contains('.')) location = "Unknown Source";
  const auto in_app = element_at(frame, "/in_app");
  const bool is_library = in_app && in_app->is_bool() && !in_app->get_bool().value();
  stack += fmt::format("\n    at {}{}({}){}", function, is_java ? "" : " ", location, is_library ? kLibraryMark : "");
}

// Sentry lists causes before their effects, and callers before callees.
std::string write_stack(Element event, std::vector<Element> exceptions, Decoding& decoding) {
  if (exceptions.empty()) exceptions.push_back(element_at(event, "/threads/values/0").value_or(event));
  std::ranges::reverse(exceptions);
  const std::string_view platform = text_at(event, "/platform");
  std::string stack;
  bool has_frames = false;
  for (const Element exception : exceptions) {
    const std::string_view type = text_at(exception, "/type");
    const std::string_view message = text_at(exception, "/value");
    stack += fmt::format("{}{}{}{}", stack.empty() ? "" : "\nCaused by: ", type, type.empty() ? "" : ": ",
                         message.substr(0, message.find('\n')));
    std::vector<Element> frames = items_at(exception, {"/stacktrace/frames"});
    std::ranges::reverse(frames);
    for (const Element frame : frames) append_frame(stack, frame, platform, decoding);
    has_frames |= !frames.empty();
  }
  return has_frames || exceptions.size() > 1 ? stack : "";
}

// Unix seconds or RFC 3339, whose zone may be left out. Zero when there is neither.
Timestamp read_timestamp(Element event) {
  if (const auto seconds = element_at(event, "/timestamp"); seconds && seconds->is_number()) {
    return time_from_micros(std::llround(std::clamp(seconds->get_double().value(), 0.0, 1e11) * 1e6));
  }
  const std::string text(text_at(event, "/timestamp"));
  return parse_time(text, kEarliest).value_or(parse_time(text + "Z", kEarliest).value_or(kEarliest));
}

std::string join_fingerprint(Element event, Decoding& decoding) {
  std::vector<std::string_view> parts;
  for (const Element part : items_at(event, {"/fingerprint"})) parts.push_back(read_plain_value(part, decoding).text);
  return fmt::to_string(fmt::join(parts, "\n"));
}

// Adds the first of `pointers` that has a value.
void copy_field(std::string_view key, Element event, Pointers pointers, Decoding& decoding) {
  for (const std::string_view pointer : pointers) {
    const auto element = element_at(event, pointer);
    const Value value = element ? read_plain_value(*element, decoding) : Value{};
    if (!value.text.empty()) return decoding.attributes.add({key, value});
  }
}

Attributes read_event_attributes(Element event, Decoding& decoding) {
  const auto add = [&](std::string_view key, Element value) {
    decoding.attributes.add({decoding.arena.copy(key), read_plain_value(value, decoding)});
  };
  for_each_pair(event, "/tags", decoding, add);
  for_each_pair(event, "/extra", decoding,
                [&](std::string_view key, Element value) { add(fmt::format("extra.{}", key), value); });
  for_each_pair(event, "/request/headers", decoding, [&](std::string_view name, Element value) {
    if (equals_any_case(name, "User-Agent")) add("user_agent.original", value);
  });
  copy_field("user.id", event, {"/user/id", "/user/email"}, decoding);
  copy_field("user.email", event, {"/user/email"}, decoding);
  copy_field("user.name", event, {"/user/username"}, decoding);
  copy_field("url.full", event, {"/request/url"}, decoding);
  copy_field("http.request.method", event, {"/request/method"}, decoding);
  copy_field("sentry.event_id", event, {"/event_id"}, decoding);
  copy_field("sentry.level", event, {"/level"}, decoding);
  copy_field("sentry.transaction", event, {"/transaction"}, decoding);
  copy_field("sentry.breadcrumbs", event, {"/breadcrumbs/values", "/breadcrumbs"}, decoding);
  return decoding.take_attributes();
}

}  // namespace

std::string_view text_at(Element root, std::string_view pointer) {
  const auto element = element_at(root, pointer);
  return element && element->is_string() ? element->get_string().value() : "";
}

ErrorEvent read_event(Element event, Decoding& decoding) {
  const std::vector<Element> exceptions = items_at(event, {"/exception/values", "/exception"});
  ErrorEvent error{.source = ErrorSource::kSentry,
                   .time = read_timestamp(event),
                   .type = exceptions.empty() ? "" : text_at(exceptions.back(), "/type"),
                   .message = exceptions.empty() ? "" : text_at(exceptions.back(), "/value"),
                   .stack = decoding.arena.copy(write_stack(event, exceptions, decoding)),
                   .fingerprint = decoding.arena.copy(join_fingerprint(event, decoding)),
                   .sender_id = text_at(event, "/event_id"),
                   .trace_id = TraceId::from_hex(text_at(event, "/contexts/trace/trace_id")).value_or(TraceId{}),
                   .span_id = SpanId::from_hex(text_at(event, "/contexts/trace/span_id")).value_or(SpanId{}),
                   .attributes = read_event_attributes(event, decoding)};
  if (error.type.empty()) error.type = "Error";
  if (error.message.empty()) {
    error.message = first_text_at(
        event, {"/logentry/formatted", "/message/formatted", "/message", "/logentry/message", "/message/message"});
  }
  return error;
}

Attributes read_resource(Element event, Attributes attributes, uint64_t project, Decoding& decoding) {
  std::string_view service = first_text(attributes, {"service"});
  if (service.empty()) service = decoding.arena.copy(fmt::format("sentry-{}", project));
  decoding.attributes.add({"service.name", Value::of_string(service)});
  copy_field("service.version", event, {"/release"}, decoding);
  copy_field("deployment.environment.name", event, {"/environment"}, decoding);
  copy_field("host.name", event, {"/server_name"}, decoding);
  copy_field("telemetry.sdk.name", event, {"/sdk/name"}, decoding);
  copy_field("telemetry.sdk.version", event, {"/sdk/version"}, decoding);
  return decoding.take_attributes();
}

}  // namespace spanfold::formats::sentry
