#include "traces/discovery.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "traces/span_tiers.h"

namespace spanfold::traces {
namespace {

// Counts the texts in `values`, an array expression on the span table, over the sample.
ValueCounts count_in_sample(store::Reader& reader, Window window, std::string_view values, engine::Params params,
                            std::string_view typed, size_t limit) {
  params.set("typed", typed).set("sample", kSuggestionSample).set("limit", limit);
  const std::string sql = fmt::format(R"(
      SELECT arrayJoin({}) AS value, count() AS count
      FROM (SELECT attributes, resource FROM spans WHERE tenant = {{tenant:String}} AND {}
            ORDER BY tenant DESC, tick DESC LIMIT {{sample:UInt64}})
      GROUP BY value
      HAVING value != '' AND positionCaseInsensitiveUTF8(value, {{typed:String}}) > 0
      ORDER BY count DESC, value
      LIMIT {{limit:UInt64}})",
                                      values, spans_in(window, params));
  ValueCounts counts;
  reader.select(sql, params, [&](std::string value, uint64_t count) { counts.push_back({std::move(value), count}); });
  return counts;
}

}  // namespace

ValueCounts suggest_keys(store::Reader& reader, Window window, std::string_view typed, size_t limit) {
  ValueCounts keys;
  for (const std::string_view key : kFilterKeys) {
    if (key.contains(to_lower(typed)) && !key.starts_with("attr.")) keys.push_back({std::string(key)});
  }
  constexpr std::string_view kAttributeKeys =
      "arrayMap(key -> 'attr.' || key, arrayConcat(mapKeys(attributes), JSONExtractKeys(resource)))";
  std::ranges::move(count_in_sample(reader, window, kAttributeKeys, {}, typed, limit), std::back_inserter(keys));
  keys.resize(std::min(keys.size(), limit));
  return keys;
}

ValueCounts suggest_values(store::Reader& reader, Window window, std::string_view key, std::string_view typed,
                           size_t limit) {
  if (is_column_key(key)) {
    const SpanFilter filter(reader, {window, {{std::string(key), Term::Operator::kContains, std::string(typed)}}});
    return top_values(reader, window, filter, key, limit);
  }
  engine::Params params;
  const std::string values = fmt::format("[{}]", text_expression(key, params));
  return count_in_sample(reader, window, values, params, typed, limit);
}

std::optional<Extent> find_extent(store::Reader& reader) {
  // The tier finds the first and the last bucket, and raw rows the times within these.
  engine::Params params;
  const std::string buckets = select_span_tiers(
      reader, {}, std::span(&kLatency5Min, 1), params,
      "SELECT toUInt32(min(bucket)), toUInt32(max(bucket)) FROM $rollup WHERE $where HAVING count() > 0",
      "SELECT min(minute), max(minute) FROM spans WHERE $where HAVING count() > 0");
  std::vector<uint32_t> minutes;
  reader.select(buckets, params, [&](uint32_t first, uint32_t last) {
    for (uint32_t offset = 0; offset < kLatency5Min.width.count(); ++offset) {
      minutes.insert(minutes.end(), {first + offset, last + offset});
    }
  });

  std::optional<Extent> extent;
  reader.use_raw();
  const std::string sql =
      fmt::format("SELECT min(start), max(start) FROM spans WHERE tenant = {{tenant:String}} AND {} HAVING count() > 0",
                  spans_in_buckets(minutes, std::chrono::minutes(1), params));
  reader.select(sql, params, [&](Timestamp first, Timestamp last) { extent = {first, last}; });
  return extent;
}

}  // namespace spanfold::traces
