#include "traces/layout/span_table.h"

#include <algorithm>

#include "store/tables.h"
#include "traces/layout/tick.h"

namespace spanfold::traces {
namespace {

SpanSource raw_source(const Sql& from) {
  return {.from = from,
          .weight = sql("toUInt64(1)"),
          .start = sql("start"),
          .count = sql("count()"),
          .errors = sql("countIf(error)"),
          .shortest = sql("min(duration)"),
          .longest = sql("max(duration)"),
          .sketch = sql("quantilesDDState(0.01, 0.5, 0.95, 0.99)(duration)")};
}

SpanSource rollup_source(const Sql& from) {
  return {.from = from,
          .weight = sql("span_count"),
          .start = sql("toInt64(bucket) * 60000000000"),
          .count = sql("sum(span_count)"),
          .errors = sql("sumIf(span_count, error)"),
          .shortest = sql("min(shortest)"),
          .longest = sql("max(longest)"),
          .sketch = sql("quantilesDDMergeState(0.01, 0.5, 0.95, 0.99)(sketch)")};
}

}  // namespace

Sql from_spans(const store::Reader& reader, const Sql& condition) { return reader.from(store::kSpans, condition); }

Sql spans_in(Window window) {
  // The ticks are for the primary key.
  return sql("tick BETWEEN {} AND {} AND start >= {} AND start < {}", tick_of(window.from),
             tick_of(std::max(window.from, window.to - Duration(1))), window.from, window.to);
}

Sql spans_in_buckets(std::span<const uint32_t> buckets, std::chrono::minutes width) {
  return sql("intDiv(tick, {}) IN {}", Sql::number(width / kTickLength), buckets);
}

Window whole_buckets(Window window, Duration width) {
  return {align_down(window.from, width), align_down(window.to + width - Duration(1), width)};
}

query::Column span_column(const query::Field& field) {
  if (field.is_attribute) return query::attribute_column(field.name);
  const Sql column = Sql::name(field.name);
  if (field.name == "trace_id") return {column, sql("hex(reverse(reinterpretAsFixedString(trace_id)))")};
  const bool is_text = field.name != "kind" && field.name != "status" && field.name != "error" && field.name != "root";
  return {column, is_text ? column : sql("toString({})", column)};
}

store::Tiers span_tiers(const store::Needs& needs) { return store::choose_tiers(store::kSpans, needs); }

Sql merged_percentiles(const Sql& sketches) { return sql("quantilesDDMerge(0.01, 0.5, 0.95, 0.99)({})", sketches); }

Sql select_spans(store::Reader& reader, Window window, const Sql& filter, const store::Tiers& tiers,
                 const std::function<Sql(const SpanSource&)>& select) {
  const auto of_source = [&](const Sql& from, bool is_raw) {
    return select(is_raw ? raw_source(from) : rollup_source(from));
  };
  return store::select_tiers(reader, window, tiers, {store::kSpans, spans_in, filter, of_source});
}

bool is_in_resources(store::Reader& reader, Window window, std::string_view attribute) {
  const Sql some = select_spans(reader, whole_buckets(window, store::kResourcesDaily.width),
                                sql("JSONHas(resource, {})", attribute), {store::kResourcesDaily},
                                [](const SpanSource& source) { return sql("SELECT 1 FROM {} LIMIT 1", source.from); });
  bool found = false;
  reader.select(some, [&](uint8_t) { found = true; });
  return found;
}

}  // namespace spanfold::traces
