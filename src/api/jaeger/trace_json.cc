#include "api/jaeger/trace_json.h"

#include <map>
#include <set>

#include "base/json.h"
#include "model/attribute_json.h"
#include "traces/graph/trace_tree.h"

namespace spanfold::api {
namespace {

int64_t whole_micros(Duration duration) { return std::chrono::floor<std::chrono::microseconds>(duration).count(); }

json::object jaeger_tag(std::string_view key, const Value& value) {
  const auto typed = [&](std::string_view type) {
    return json::object{{"key", key}, {"type", type}, {"value", to_plain_json(value)}};
  };
  switch (value.type) {
    case ValueType::kBool:
      return typed("bool");
    case ValueType::kInt:
      return typed("int64");
    case ValueType::kDouble:
      return typed("float64");
    case ValueType::kBytes:
      return typed("binary");
    default:
      return {{"key", key}, {"type", "string"}, {"value", value.text}};
  }
}

json::array jaeger_tags(Attributes attributes, std::string_view except) {
  json::array tags;
  for (const auto& [key, value] : attributes) {
    if (except.empty() || key != except) tags.emplace_back(jaeger_tag(key, value));
  }
  return tags;
}

void add_text_tag(json::array& tags, std::string_view key, std::string_view text) {
  if (!text.empty()) tags.emplace_back(jaeger_tag(key, Value::of_string(text)));
}

json::array tags_of_span(const traces::StoredSpan& stored) {
  const Span& span = stored.sent;
  json::array tags = jaeger_tags(span.attributes, stored.error ? "error" : "");
  if (stored.error) tags.emplace_back(jaeger_tag("error", Value::of_bool(true)));
  add_text_tag(tags, "span.kind", name_of(span.kind));
  if (span.status != SpanStatus::kUnset)
    add_text_tag(tags, "otel.status_code", span.status == SpanStatus::kOk ? "OK" : "ERROR");
  add_text_tag(tags, "otel.status_description", span.status_message);
  add_text_tag(tags, "otel.scope.name", stored.origin->scope.name);
  add_text_tag(tags, "otel.scope.version", stored.origin->scope.version);
  add_text_tag(tags, "w3c.tracestate", span.trace_state);
  return tags;
}

json::array logs_of_span(const Span& span) {
  json::array logs;
  for (const SpanEvent& event : span.events) {
    json::array fields;
    add_text_tag(fields, "event", event.name);
    for (const auto& [key, value] : event.attributes) fields.emplace_back(jaeger_tag(key, value));
    logs.push_back(
        json::object{{"timestamp", whole_micros(event.time.time_since_epoch())}, {"fields", std::move(fields)}});
  }
  return logs;
}

json::array references_of_span(const Span& span, SpanId parent) {
  json::array references;
  const auto add = [&](std::string_view type, TraceId trace_id, SpanId span_id) {
    references.push_back(json::object{{"refType", type}, {"traceID", trace_id.hex()}, {"spanID", span_id.hex()}});
  };
  if (parent) add("CHILD_OF", span.trace_id, parent);
  for (const SpanLink& link : span.links) add("FOLLOWS_FROM", link.trace_id, link.span_id);
  return references;
}

// The first span with an id keeps it. `taken` comes back with every id that was sent.
std::vector<SpanId> distinct_ids(std::span<const traces::StoredSpan> spans, std::set<SpanId>& taken) {
  std::set<SpanId> mentioned;
  for (const traces::StoredSpan& span : spans) mentioned.insert({span.sent.span_id, span.sent.parent_span_id});
  std::vector<SpanId> ids;
  SpanId spare;
  for (const traces::StoredSpan& span : spans) {
    if (taken.insert(span.sent.span_id).second) {
      ids.push_back(span.sent.span_id);
      continue;
    }
    for (++spare.value; mentioned.contains(spare);) ++spare.value;
    ids.push_back(spare);
  }
  return ids;
}

// A trace's processes, by the ids that its spans know them by.
class Processes {
 public:
  const std::string& id_of(const traces::StoredSpan& span) {
    std::string& id = by_origin_[span.origin];
    if (!id.empty()) return id;
    json::object process{{"serviceName", span.service}, {"tags", jaeger_tags(span.origin->resource, "service.name")}};
    // Origins that differ only in their scope are one process.
    const auto [known, is_new] = by_text_.try_emplace(to_text(process), fmt::format("p{}", by_text_.size() + 1));
    if (is_new) all_[known->second] = std::move(process);
    return id = known->second;
  }

  json::object take() { return std::move(all_); }

 private:
  std::map<const Origin*, std::string> by_origin_;
  std::map<std::string, std::string> by_text_;
  json::object all_;
};

}  // namespace

json::object to_jaeger_json(std::span<const traces::StoredSpan> spans) {
  const traces::Tree tree = build_tree(spans);
  std::set<SpanId> sent_ids;
  const std::vector<SpanId> ids = distinct_ids(spans, sent_ids);
  Processes processes;
  json::array list;
  for (size_t i = 0; i < spans.size(); ++i) {
    const Span& span = spans[i].sent;
    const SpanId missing_parent = sent_ids.contains(span.parent_span_id) ? SpanId() : span.parent_span_id;
    list.push_back(
        json::object{{"traceID", span.trace_id.hex()},
                     {"spanID", ids[i].hex()},
                     {"flags", span.flags & 1},
                     {"operationName", spans[i].name},
                     {"references", references_of_span(span, tree.parents[i] ? ids[*tree.parents[i]] : missing_parent)},
                     {"startTime", whole_micros(span.start.time_since_epoch())},
                     {"duration", whole_micros(span.duration())},
                     {"tags", tags_of_span(spans[i])},
                     {"logs", logs_of_span(span)},
                     {"processID", processes.id_of(spans[i])},
                     {"warnings", nullptr}});
  }
  json::array warnings;
  for (const traces::Warning& warning : tree.warnings) warnings.emplace_back(warning.message);
  return {{"traceID", spans.front().sent.trace_id.hex()},
          {"spans", std::move(list)},
          {"processes", processes.take()},
          {"warnings", warnings.empty() ? json::value() : json::value(std::move(warnings))}};
}

}  // namespace spanfold::api
