#include "formats/sentry/event.h"

#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "formats/sentry/stack.h"
#include "model/message_template.h"

namespace spanfold::formats::sentry {
namespace {

std::string join_fingerprint(Element event, Decoding& decoding) {
  std::vector<std::string_view> parts;
  for (const Element part : items_at(event, {"/fingerprint"})) parts.push_back(read_plain_value(part, decoding).text);
  return fmt::to_string(fmt::join(parts, "\n"));
}

// `os: {name}` becomes `os.name`. The contexts' names are listed in `sentry.contexts`.
void copy_contexts(Element event, Decoding& decoding) {
  std::vector<std::string_view> names;
  for_each_pair(event, "/contexts", [&](std::string_view name, Element context) {
    if (name == "trace") return;
    names.push_back(name);
    if (!context.is_object()) return decoding.attributes.add({name, read_plain_value(context, decoding)});
    for_each_pair(context, "", [&](std::string_view key, Element value) {
      if (key == "type" && (text_at(value, "") == name || text_at(value, "") == "default")) return;
      decoding.attributes.add(
          {decoding.arena.copy(fmt::format("{}.{}", name, key)), read_plain_value(value, decoding)});
    });
  });
  if (!names.empty())
    decoding.attributes.add(
        {"sentry.contexts", Value::of_string(decoding.arena.copy(fmt::to_string(fmt::join(names, ","))))});
}

// The message of an event without an exception, which may come as a template and its values.
void read_message(Element event, ErrorEvent& error, Decoding& decoding) {
  const std::string_view pattern = first_text_at(event, {"/logentry/message", "/message/message"});
  error.message = first_text_at(event, {"/logentry/formatted", "/message/formatted", "/message", "/logentry"});
  const auto params =
      element_at(event, text_at(event, "/logentry/message").empty() ? "/message/params" : "/logentry/params");
  const auto value_of = [&](std::string_view name, size_t position) -> std::optional<std::string> {
    if (!params) return std::nullopt;
    auto value = name.empty() ? std::nullopt : element_at(*params, fmt::format("/{}", name));
    if (!value) value = element_at(*params, fmt::format("/{}", position));
    return value.transform([&](Element found) { return std::string(read_plain_value(found, decoding).text); });
  };
  if (error.message.empty()) error.message = params ? decoding.arena.copy(fill_template(pattern, value_of)) : pattern;
  // A template that is all placeholders tells nothing.
  const std::string words = fill_template(pattern, [](std::string_view, size_t) { return ""; });
  if (words.find_first_not_of(" :-") != std::string::npos) error.pattern = pattern;
}

Attributes read_debug_ids(Element event, Decoding& decoding) {
  for (const Element image : items_at(event, {"/debug_meta/images"})) {
    if (text_at(image, "/type") == "sourcemap")
      decoding.attributes.add({text_at(image, "/code_file"), Value::of_string(text_at(image, "/debug_id"))});
  }
  return decoding.take_attributes();
}

Attributes read_event_attributes(Element event, Decoding& decoding) {
  copy_context_attributes(event, decoding);
  copy_field("sentry.event_id", event, {"/event_id"}, decoding);
  copy_field("sentry.level", event, {"/level"}, decoding);
  copy_field("sentry.transaction", event, {"/transaction"}, decoding);
  copy_field("sentry.breadcrumbs", event, {"/breadcrumbs/values", "/breadcrumbs"}, decoding);
  return decoding.take_attributes();
}

}  // namespace

ErrorEvent read_event(Element event, Decoding& decoding) {
  const std::optional<Element> raised = raised_exception(event);
  ErrorEvent error{.source = ErrorSource::kSentry,
                   .time = time_at(event, "/timestamp"),
                   .type = raised ? text_at(*raised, "/type") : "",
                   .message = raised ? text_at(*raised, "/value") : "",
                   .stack = decoding.arena.copy(write_stack(event, decoding)),
                   .fingerprint = decoding.arena.copy(join_fingerprint(event, decoding)),
                   .sender_id = text_at(event, "/event_id"),
                   .trace_id = TraceId::from_hex(text_at(event, "/contexts/trace/trace_id")).value_or(TraceId{}),
                   .span_id = SpanId::from_hex(text_at(event, "/contexts/trace/span_id")).value_or(SpanId{}),
                   .attributes = read_event_attributes(event, decoding),
                   .debug_ids = read_debug_ids(event, decoding)};
  if (error.type.empty()) error.type = "Error";
  if (error.message.empty()) read_message(event, error, decoding);
  return error;
}

void copy_context_attributes(Element event, Decoding& decoding) {
  copy_contexts(event, decoding);
  copy_pairs("", event, "/tags", decoding);
  copy_pairs("extra.", event, "/extra", decoding);
  for_each_pair(event, "/request/headers", [&](std::string_view name, Element value) {
    if (equals_any_case(name, "User-Agent"))
      decoding.attributes.add({"user_agent.original", read_plain_value(value, decoding)});
  });
  copy_field("user.id", event, {"/user/id", "/user/email", "/user/username"}, decoding);
  copy_field("user.email", event, {"/user/email"}, decoding);
  copy_field("user.name", event, {"/user/username"}, decoding);
  copy_field("url.full", event, {"/request/url"}, decoding);
  copy_field("http.request.method", event, {"/request/method"}, decoding);
}

Attributes read_resource(Element event, Attributes attributes, uint64_t project, Decoding& decoding) {
  std::string_view service = first_text(attributes, {"service"});
  if (service.empty()) service = decoding.arena.copy(fmt::format("sentry-{}", project));
  decoding.attributes.add({"service.name", Value::of_string(service)});
  copy_field("service.version", event,
             {"/release", "/attributes/sentry.release/value", "/data/sentry.release", "/data/release"}, decoding);
  copy_field("deployment.environment.name", event,
             {"/environment", "/attributes/sentry.environment/value", "/data/sentry.environment", "/data/environment"},
             decoding);
  copy_field("host.name", event, {"/server_name"}, decoding);
  copy_field("telemetry.sdk.name", event, {"/sdk/name", "/attributes/sentry.sdk.name/value"}, decoding);
  copy_field("telemetry.sdk.version", event, {"/sdk/version", "/attributes/sentry.sdk.version/value"}, decoding);
  return decoding.take_attributes();
}

}  // namespace spanfold::formats::sentry
