#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>

#include "engine/sql.h"
#include "query/render.h"
#include "store/reader.h"
#include "store/rollups/tiers.h"

// The way to the span table and its rollups. Other code names neither.
namespace spanfold::traces {

// The width of the finest rollups.
inline constexpr std::chrono::minutes kBucketWidth(5);

// What follows FROM, for the tenant's spans that meet a condition.
Sql from_spans(const store::Reader& reader, const Sql& condition);

// The condition for the spans that start in a window.
Sql spans_in(Window window);
// The same for some buckets, which are counted from the epoch.
Sql spans_in_buckets(std::span<const uint32_t> buckets, std::chrono::minutes width);
// The smallest window of whole buckets around `window`.
Window whole_buckets(Window window, Duration width);

query::Column span_column(const query::Field& field);

// The rollups that can answer, coarsest first; none when it takes raw rows.
store::Tiers span_tiers(const store::Needs& needs);

// Raw spans or a rollup of them, behind the same expressions. All but the first three are aggregates.
struct SpanSource {
  Sql from;
  Sql weight;  // How many spans a row stands for.
  Sql start;   // Of a span or a bucket.
  Sql count;
  Sql errors;
  Sql shortest;
  Sql longest;
  Sql sketch;  // A state for `merged_percentiles`.
};

// The median, p95 and p99 from a column of sketches.
Sql merged_percentiles(const Sql& sketches);

// A UNION ALL of `select`, over sources that together have each of the window's matching spans once.
Sql select_spans(store::Reader& reader, Window window, const Sql& filter, const store::Tiers& tiers,
                 const std::function<Sql(const SpanSource&)>& select);

// Whether any resource of the window's days has this attribute.
bool is_in_resources(store::Reader& reader, Window window, std::string_view attribute);

}  // namespace spanfold::traces
