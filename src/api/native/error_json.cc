#include "api/native/error_json.h"

#include <algorithm>

#include <fmt/format.h>

#include "api/native/query.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "errors/sourcemaps/mapping.h"
#include "errors/stacks/stack.h"
#include "model/attribute_json.h"

namespace spanfold::api {
namespace {

json::object breakdown_json(const errors::Breakdown& breakdown) {
  return {{"distinct", breakdown.distinct}, {"top", counts_json(breakdown.top)}};
}

json::array histogram_json(const std::vector<uint64_t>& counts, const Buckets& buckets) {
  json::array points;
  for (size_t i = 0; i < counts.size(); ++i) {
    points.push_back(json::object{{"time", format_time(buckets.start(i))}, {"count", counts[i]}});
  }
  return points;
}

json::array frames_json(const std::vector<errors::Frame>& frames, const errors::Mapping& mapping) {
  const auto if_known = [](uint32_t number) { return number == 0 ? json::value() : json::value(number); };
  json::array rows;
  for (const errors::Frame& frame : frames) {
    json::object row{{"function", frame.function},
                     {"file", frame.file},
                     {"line", if_known(frame.line)},
                     {"column", if_known(frame.column)},
                     {"library", frame.library}};
    if (const auto context = mapping.contexts.find(fmt::format("{}:{}", frame.file, frame.line));
        context != mapping.contexts.end()) {
      json::array& lines = row["context"].emplace_array();
      for (const auto& [number, text] : context->second)
        lines.push_back(json::object{{"line", number}, {"text", text}});
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

// `frames` are those of the exception that the event is named for, and `exceptions` has all of the stack's.
void add_stack(const errors::StoredEvent& event, json::object& object) {
  const errors::Mapping mapping = errors::Mapping::decode(event.mapping);
  const std::vector<errors::Exception> all = errors::parse_stack(event.stack);
  const auto is_named = [&](const errors::Exception& each) {
    return each.type == event.type && each.message == event.message;
  };
  const auto named = std::ranges::find_if(all, is_named);
  object["frames"] = frames_json((named == all.end() ? all.front() : *named).frames, mapping);
  json::array exceptions;
  for (const errors::Exception& each : all.size() > 1 ? std::span(all) : std::span<const errors::Exception>()) {
    exceptions.push_back(json::object{{"type", each.type},
                                      {"message", each.message},
                                      {"held", each.is_held},
                                      {"frames", frames_json(each.frames, mapping)}});
  }
  object["exceptions"] = std::move(exceptions);
  object["minified_stack"] = mapping.sent_stack.empty() ? json::value() : json::value(mapping.sent_stack);
  const std::vector<std::string> problems =
      event.mapping.empty() ? errors::missing_maps(event.stack, event.version) : mapping.problems;
  object["source_map_problems"] = json::array(problems.begin(), problems.end());
}

}  // namespace

json::object group_json(const errors::Group& group, const Buckets& buckets) {
  const auto if_seen = [&](Timestamp time) {
    return group.count == 0 ? json::value() : json::value(format_time(time));
  };
  json::object object{{"fingerprint", group.fingerprint.hex()},
                      {"type", group.type},
                      {"message", group.message},
                      {"service", group.service},
                      {"state", errors::kStateNames[std::to_underlying(group.state)]},
                      {"count", group.count},
                      {"users", group.users},
                      {"first_seen", if_seen(group.first_seen)},
                      {"last_seen", if_seen(group.last_seen)},
                      {"first_seen_ever", format_time(group.first_seen_ever)},
                      {"first_version", group.first_version},
                      {"browsers", breakdown_json(group.browsers)},
                      {"urls", breakdown_json(group.urls)},
                      {"versions", breakdown_json(group.versions)}};
  object["caused_by"] = hex_or_null(group.caused_by);
  const auto if_set = [](const std::string& text) { return text.empty() ? json::value() : json::value(text); };
  object.insert({{"assignee", if_set(group.ownership.assignee)},
                 {"note", if_set(group.ownership.note)},
                 {"link", if_set(group.ownership.link)}});
  json::array& merged = object["merged"].emplace_array();
  for (const errors::Fingerprint member : group.merged) merged.emplace_back(member.hex());
  object["histogram"] = histogram_json(group.histogram, buckets);
  return object;
}

json::object event_json(const errors::StoredEvent& event) {
  json::object object{{"id", SpanId{event.id ^ static_cast<uint64_t>(unix_nanos(event.time))}.hex()},
                      {"time", format_time(event.time)},
                      {"source", name_of(event.source)},
                      {"type", event.type},
                      {"message", event.message},
                      {"stack", event.stack},
                      {"echo", event.standing == errors::Standing::kEcho},
                      {"caused_by", hex_or_null(event.caused_by)},
                      {"trace_id", hex_or_null(event.trace_id)},
                      {"span_id", hex_or_null(event.span_id)},
                      {"user", event.user},
                      {"url", event.url},
                      {"browser", event.browser},
                      {"version", event.version},
                      {"attributes", to_plain_json(event.attributes)},
                      {"resource", to_plain_json(event.resource)}};
  add_stack(event, object);
  return object;
}

json::array counts_json(const std::vector<errors::ValueCount>& counts) {
  json::array array;
  for (const auto& [value, count] : counts) array.push_back(json::object{{"value", value}, {"count", count}});
  return array;
}

errors::Fingerprint fingerprint_from(std::string_view text) {
  const auto fingerprint = errors::Fingerprint::from_hex(text);
  if (!fingerprint) fail(Fault::kInvalid, "a fingerprint is 16 hex digits, not {}", excerpt(text));
  return *fingerprint;
}

}  // namespace spanfold::api
