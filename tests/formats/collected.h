#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/json.h"
#include "model/attribute_json.h"
#include "model/span.h"

namespace spanfold::formats {

// Keeps every field of every span, as JSON. Attributes are `{key: [type, text]}`.
class Collected final : public SpanSink {
 public:
  json::array spans;

  void set_origin(const Origin& origin) override { origin_ = origin; }

  void add(const Span& span) override {
    json::array events;
    for (const SpanEvent& event : span.events) {
      events.push_back(json::array{unix_nanos(event.time), event.name, to_typed_json(event.attributes)});
    }
    json::array links;
    for (const SpanLink& link : span.links) {
      links.push_back(json::array{link.trace_id.hex(), link.span_id.hex(), link.trace_state, link.flags,
                                  to_typed_json(link.attributes)});
    }
    const Scope& scope = origin_.scope;
    spans.push_back(json::object{{"trace", span.trace_id.hex()},
                                 {"id", span.span_id.hex()},
                                 {"parent", span.parent_span_id.hex()},
                                 {"name", span.name},
                                 {"kind", name_of(span.kind)},
                                 {"start", unix_nanos(span.start)},
                                 {"end", unix_nanos(span.end)},
                                 {"status", name_of(span.status)},
                                 {"message", span.status_message},
                                 {"state", span.trace_state},
                                 {"flags", span.flags},
                                 {"attributes", to_typed_json(span.attributes)},
                                 {"events", events},
                                 {"links", links},
                                 {"resource", to_typed_json(origin_.resource)},
                                 {"scope", json::array{scope.name, scope.version, to_typed_json(scope.attributes)}}});
  }

  // One field of every span: a string as it is, anything else as JSON.
  std::vector<std::string> column(std::string_view field) const {
    std::vector<std::string> values;
    for (const json::value& span : spans) {
      const json::value& value = span.at(field);
      values.push_back(value.is_string() ? std::string(value.get_string()) : to_text(value));
    }
    return values;
  }

  std::string only(std::string_view field) const {
    EXPECT_EQ(spans.size(), 1);
    return column(field).at(0);
  }

 private:
  Origin origin_;
};

inline auto Fails(Fault fault, const std::string& words) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::fault, fault),
                                               testing::Property(&Error::what, testing::HasSubstr(words))));
}

}  // namespace spanfold::formats
