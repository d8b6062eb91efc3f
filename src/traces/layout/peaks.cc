#include "traces/layout/peaks.h"

#include <algorithm>
#include <set>

#include "store/tables.h"
#include "traces/layout/tick.h"

namespace spanfold::traces {

// Each row of the rollup has the durations and ticks of its eight longest spans in an hour. So a span that reaches the
// floor is in a known tick, unless a row's eighth reaches it too: then all that hour must be read.
Peaks find_peaks(store::Reader& reader, Window window, const SpanExpression& filter, Duration ceiling, size_t wanted) {
  const store::Rollup& rollup = store::kResourceFacets;
  const auto is_key = [&](const std::string& column) { return std::ranges::count(rollup.keys, column) > 0; };
  if (!reader.uses_rollups() || !filter.raw_only.empty() || !std::ranges::all_of(filter.columns, is_key) ||
      !reader.use_rollup(rollup).empty()) {
    return {};
  }
  const Window hours = whole_buckets(window, rollup.width);
  // A peak is -(360 * duration + the place of its tick in the hour). An hour has 360 ticks, and a minute 6.
  const Sql longest = sql(R"(
      WITH toInt64(intDiv(-peak, 360)) AS lasted, toUInt32(bucket * 6 + -peak % 360) AS tick,
           place = 8 AND span_count > 8 AS hides_more
      SELECT lasted, tick, hides_more
      FROM (SELECT bucket, span_count, peaks FROM {}) ARRAY JOIN peaks AS peak, arrayEnumerate(peaks) AS place
      WHERE hides_more OR lasted <= {} AND tick BETWEEN {} AND {}
      ORDER BY lasted DESC
      LIMIT {})",
                          reader.from(rollup, sql("bucket >= {} AND bucket < {} AND {}", minute_of(hours.from),
                                                  minute_of(hours.to), filter.rollup)),
                          ceiling, tick_of(window.from), tick_of(window.to), Sql::number(wanted + 1));

  size_t found = 0;
  Duration lowest{};
  std::set<Tick> ticks;
  std::set<uint32_t> whole_hours;
  reader.select(longest, [&](Duration duration, Tick tick, bool hides_more) {
    ++found;
    lowest = duration;
    ticks.insert(tick);
    if (hides_more) whole_hours.insert(static_cast<uint32_t>(start_of_tick(tick).time_since_epoch() / rollup.width));
  });
  const Duration floor = lowest + Duration(1);  // A peak that was cut off may be as long as the last.
  if (found <= wanted || floor >= ceiling) return {};
  return {floor, sql("duration >= {} AND (tick IN {} OR {})", floor, ticks,
                     spans_in_buckets(std::vector(whole_hours.begin(), whole_hours.end()), rollup.width))};
}

}  // namespace spanfold::traces
