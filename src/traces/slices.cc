#include "traces/slices.h"

#include <algorithm>
#include <map>
#include <utility>

#include "traces/span_tiers.h"

namespace spanfold::traces {
namespace {

constexpr int kSliceGrowth = 8;

}  // namespace

std::string Slice::condition(engine::Params& params) const {
  const std::string in_window = spans_in(window, params);
  return minutes.empty() ? in_window : in_window + " AND minute IN " + params.bind("Array(UInt32)", minutes);
}

Slices::Slices(store::Reader& reader, const SpanFilter& filter, Window window, uint64_t spans)
    : reader_(reader),
      filter_(filter),
      rest_(window),
      unsurveyed_(whole_buckets(window, kFacets5Min.width)),
      spans_(spans) {}

std::optional<Slice> Slices::next() {
  if (rest_.empty()) return std::nullopt;
  if (!reader_.uses_rollups() || filter_.names_traces()) return Slice{std::exchange(rest_, {rest_.from, rest_.from})};

  Slice slice{rest_};
  for (uint64_t taken = 0; taken < spans_ && (!surveyed_.empty() || survey()); surveyed_.pop_front()) {
    slice.minutes.push_back(surveyed_.front().number);
    taken += surveyed_.front().spans;
  }
  if (slice.minutes.empty()) return std::nullopt;
  rest_.to = slice.window.from = std::max(rest_.from, start_of_minute(slice.minutes.back()));
  spans_ *= kSliceGrowth;
  return slice;
}

// Reads ever further back until it finds minutes that can hold a match, and says whether it did.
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
    std::map<int64_t, uint64_t, std::greater<>> buckets;
    reader_.select(sql, params, [&](int64_t bucket, uint64_t spans) { buckets[bucket] += spans; });

    for (const auto& [bucket, spans] : buckets) {
      for (int64_t minute = bucket + tier.width.count() - 1; minute >= bucket; --minute) {
        const auto number = static_cast<uint32_t>(minute);
        if (number < minute_of(rest_.from) || start_of_minute(number) >= rest_.to) continue;
        surveyed_.push_back({number, spans / tier.width.count()});
      }
    }
  }
  return !surveyed_.empty();
}

}  // namespace spanfold::traces
