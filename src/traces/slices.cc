#include "traces/slices.h"

#include <algorithm>
#include <map>
#include <utility>

#include "traces/span_tiers.h"
#include "traces/tick.h"

namespace spanfold::traces {
namespace {

constexpr int kSliceGrowth = 8;
constexpr std::chrono::minutes kBucketWidth = kFacets5Min.width;

}  // namespace

std::string Slice::condition(engine::Params& params) const {
  const std::string in_window = spans_in(window, params);
  const bool has_gaps =
      !buckets.empty() && kBucketWidth * std::ssize(buckets) < whole_buckets(window, kBucketWidth).length();
  return has_gaps ? fmt::format("{} AND {}", in_window, spans_in_buckets(buckets, kBucketWidth, params)) : in_window;
}

Slices::Slices(store::Reader& reader, const SpanFilter& filter, Window window, uint64_t spans)
    : reader_(reader),
      filter_(filter),
      rest_(window),
      unsurveyed_(whole_buckets(window, kBucketWidth)),
      spans_(spans) {}

std::optional<Slice> Slices::next() {
  if (rest_.empty()) return std::nullopt;
  if (!reader_.uses_rollups() || filter_.names_traces()) return Slice{std::exchange(rest_, {rest_.from, rest_.from})};

  // It takes a tick at a time, as if each bucket's spans were spread evenly.
  Slice slice{rest_};
  for (double taken = 0; taken < static_cast<double>(spans_) && !rest_.empty() && (!surveyed_.empty() || survey());) {
    const auto [start, spans] = surveyed_.front();
    const auto number = static_cast<uint32_t>(start.time_since_epoch() / kBucketWidth);
    if (slice.buckets.empty() || slice.buckets.back() != number) slice.buckets.push_back(number);
    const Timestamp end = std::min<Timestamp>(rest_.to, start + kBucketWidth);
    rest_.to = std::max(rest_.from, align_down(end - Duration(1), kTickLength));
    taken += static_cast<double>(spans) * (std::chrono::duration<double>(end - rest_.to) / kBucketWidth);
    if (rest_.to == start) surveyed_.pop_front();
  }
  if (slice.buckets.empty()) return std::nullopt;
  slice.window.from = rest_.to;
  spans_ *= kSliceGrowth;
  return slice;
}

// Reads ever further back until it finds buckets that can hold a match, and says whether it did.
bool Slices::survey() {
  const store::Tier tier = filter_.only(kColumnKeys) == filter_.only(kLatencyKeys) ? kLatency5Min : kFacets5Min;
  const std::string matching = filter_.only(kColumnKeys);
  while (surveyed_.empty() && !unsurveyed_.empty()) {
    const Window stretch{unsurveyed_.to - std::min(reach_, unsurveyed_.length()), unsurveyed_.to};
    unsurveyed_.to = stretch.from;
    reach_ = reach_ < std::chrono::days(365) ? reach_ * kSliceGrowth : kLatest - kEarliest;

    engine::Params params = filter_.params();
    const std::string sql = select_span_tiers(
        reader_, stretch, std::span(&tier, 1), params,
        fmt::format("SELECT bucket, sum(span_count) FROM $rollup WHERE $where AND {} GROUP BY bucket", matching),
        fmt::format("SELECT minute - minute % 5 AS bucket, count() FROM spans WHERE $where AND {} GROUP BY bucket",
                    matching));
    std::map<Timestamp, uint64_t, std::greater<>> buckets;
    reader_.select(sql, params,
                   [&](int64_t minute, uint64_t spans) { buckets[Timestamp(std::chrono::minutes(minute))] += spans; });
    for (const auto& [start, spans] : buckets) surveyed_.push_back({start, spans});
  }
  return !surveyed_.empty();
}

}  // namespace spanfold::traces
