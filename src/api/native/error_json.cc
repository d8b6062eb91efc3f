#include "api/native/error_json.h"

#include "base/json.h"
#include "errors/grouping/stack.h"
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

json::array frames_json(std::string_view stack) {
  json::array frames;
  for (const errors::Frame& frame : errors::parse_stack(stack)) {
    frames.push_back(json::object{{"function", frame.function},
                                  {"file", frame.file},
                                  {"line", frame.line == 0 ? json::value() : json::value(frame.line)},
                                  {"library", frame.library}});
  }
  return frames;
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
  object["histogram"] = histogram_json(group.histogram, buckets);
  return object;
}

json::object event_json(const errors::StoredEvent& event) {
  const auto if_present = [](auto id) { return id ? json::value(id.hex()) : json::value(); };
  return {{"time", format_time(event.time)},
          {"source", name_of(event.source)},
          {"type", event.type},
          {"message", event.message},
          {"stack", event.stack},
          {"frames", frames_json(event.stack)},
          {"trace_id", if_present(event.trace_id)},
          {"span_id", if_present(event.span_id)},
          {"user", event.user},
          {"url", event.url},
          {"browser", event.browser},
          {"version", event.version},
          {"attributes", to_plain_json(event.attributes)},
          {"resource", to_plain_json(event.resource)}};
}

json::array counts_json(const std::vector<errors::ValueCount>& counts) {
  json::array array;
  for (const auto& [value, count] : counts) array.push_back(json::object{{"value", value}, {"count", count}});
  return array;
}

}  // namespace spanfold::api
