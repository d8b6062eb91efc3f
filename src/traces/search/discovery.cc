#include "traces/search/discovery.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "traces/layout/span_table.h"

namespace spanfold::traces {
namespace {

// Counts the texts in `values`, an array expression on the span table, over the sample.
ValueCounts count_in_sample(store::Reader& reader, Window window, const Sql& values, std::string_view typed,
                            size_t limit) {
  const Sql commonest = sql(R"(
      SELECT arrayJoin({}) AS value, count() AS count
      FROM (SELECT attributes, resource FROM {} ORDER BY tenant DESC, tick DESC LIMIT {})
      GROUP BY value
      HAVING value != '' AND positionCaseInsensitiveUTF8(value, {}) > 0
      ORDER BY count DESC, value
      LIMIT {})",
                            values, from_spans(reader, spans_in(window)), kSuggestionSample, typed, limit);
  ValueCounts counts;
  reader.select(commonest, [&](std::string value, uint64_t count) { counts.push_back({std::move(value), count}); });
  return counts;
}

}  // namespace

ValueCounts suggest_keys(store::Reader& reader, Window window, std::string_view typed, size_t limit) {
  ValueCounts keys;
  for (const std::string_view key : names_of(span_keys())) {
    if (key.contains(to_lower(typed)) && !key.starts_with("attr.")) keys.push_back({std::string(key)});
  }
  static constexpr std::string_view kAttributeKeys =
      "arrayMap(key -> 'attr.' || key, arrayConcat(mapKeys(attributes), JSONExtractKeys(resource)))";
  std::ranges::move(count_in_sample(reader, window, sql(kAttributeKeys), typed, limit), std::back_inserter(keys));
  keys.resize(std::min(keys.size(), limit));
  return keys;
}

ValueCounts suggest_values(store::Reader& reader, Window window, std::string_view key, std::string_view typed,
                           size_t limit) {
  if (is_column_key(key)) {
    const SpanQuery query =
        parse_span_query(window, {{std::string(key), Term::Operator::kContains, std::string(typed)}});
    return top_values(reader, window, SpanFilter::plan(reader, query), key, limit);
  }
  const Sql text = span_column(parse_field(key, span_keys())).as_text();
  return count_in_sample(reader, window, sql("[{}]", text), typed, limit);
}

std::optional<Extent> find_extent(store::Reader& reader) {
  // The finest tier finds the first and the last bucket, and raw rows the times within these.
  const Sql buckets = select_spans(reader, {}, sql("true"), {span_tiers({}).back()}, [](const SpanSource& source) {
    return sql("SELECT min({0}), max({0}) FROM {1} HAVING count() > 0", source.start, source.from);
  });
  std::vector<uint32_t> ends;
  reader.select(buckets, [&](Timestamp first, Timestamp last) {
    for (const Timestamp end : {first, last})
      ends.push_back(static_cast<uint32_t>(end.time_since_epoch() / kBucketWidth));
  });

  std::optional<Extent> extent;
  reader.use_raw();
  reader.select(sql("SELECT min(start), max(start) FROM {} HAVING count() > 0",
                    from_spans(reader, spans_in_buckets(ends, kBucketWidth))),
                [&](Timestamp first, Timestamp last) { extent = {first, last}; });
  return extent;
}

}  // namespace spanfold::traces
