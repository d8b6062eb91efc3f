#include "traces/erasure.h"

namespace spanfold::traces {
namespace {

std::string on_any_of(std::string_view list, const store::AttributeMatch& match) {
  return fmt::format("arrayExists(item -> {}, JSONExtractArrayRaw(extras, '{}'))", match.in_json("item, 'attributes'"),
                     list);
}

std::string on_span_event_or_resource(const store::AttributeMatch& match) {
  return fmt::format("{} OR {} OR {}", match.in_columns(), match.in_json("resource"), on_any_of("events", match));
}

}  // namespace

store::RowSet spans_carrying(const store::AttributeMatch& match) {
  return {"spans",
          fmt::format("{} OR {} OR {}", on_span_event_or_resource(match), on_any_of("links", match),
                      match.in_json("scope, 'attributes'")),
          match.params()};
}

std::vector<TraceId> traces_carrying(store::Reader& reader, const store::AttributeMatch& match) {
  const std::string sql = fmt::format(R"(
      SELECT trace_id FROM spans WHERE tenant = {{tenant:String}} AND ({})
      GROUP BY trace_id ORDER BY min(tick))",
                                      on_span_event_or_resource(match));
  std::vector<TraceId> ids;
  reader.select_streaming(sql, match.params(), [&](TraceId id) { ids.push_back(id); });
  return ids;
}

}  // namespace spanfold::traces
