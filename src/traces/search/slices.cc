#include "traces/search/slices.h"

#include <algorithm>
#include <map>
#include <utility>

#include "traces/layout/span_table.h"
#include "traces/layout/tick.h"

namespace spanfold::traces {
namespace {

constexpr int kSliceGrowth = 8;

}  // namespace

Sql Slice::condition() const {
  const Sql in_window = spans_in(window);
  const bool has_gaps = !buckets.empty() && width * std::ssize(buckets) < whole_buckets(window, width).length();
  return has_gaps ? all_of({in_window, spans_in_buckets(buckets, width)}) : in_window;
}

Slices::Slices(store::Reader& reader, const SpanFilter& filter, Window window, uint64_t spans, uint64_t most_spans)
    : reader_(reader),
      is_one_slice_(!reader.uses_rollups() || filter.names_traces()),
      counted_filter_(filter.in_rollups().expression()),
      width_(finest_step({.filter = counted_filter_}).value()),
      rest_(window),
      uncounted_(whole_buckets(window, width_)),
      spans_(spans),
      most_spans_(filter.is_prefilter() ? kForWholeTraces : most_spans) {}

std::optional<Slice> Slices::next() {
  if (rest_.empty()) return std::nullopt;
  if (is_one_slice_) return Slice{std::exchange(rest_, {rest_.from, rest_.from})};

  // It takes a tick at a time, as if each bucket's spans were spread evenly.
  Slice slice{.window = rest_, .width = width_};
  for (double taken = 0;
       taken < static_cast<double>(spans_) && !rest_.empty() && (!counted_.empty() || count_earlier_buckets());) {
    const auto [start, spans] = counted_.front();
    const auto number = static_cast<uint32_t>(start.time_since_epoch() / width_);
    if (slice.buckets.empty() || slice.buckets.back() != number) slice.buckets.push_back(number);
    const Timestamp end = std::min<Timestamp>(rest_.to, start + width_);
    rest_.to = std::max(rest_.from, align_down(end - Duration(1), kTickLength));
    taken += static_cast<double>(spans) * (std::chrono::duration<double>(end - rest_.to) / width_);
    if (rest_.to == start) counted_.pop_front();
  }
  if (slice.buckets.empty()) return std::nullopt;
  slice.window.from = rest_.to;
  spans_ = std::min(spans_ * kSliceGrowth, most_spans_);
  return slice;
}

// Reads ever further back until it finds buckets that can hold a match, and says whether it did.
bool Slices::count_earlier_buckets() {
  while (counted_.empty() && !uncounted_.empty()) {
    const Window stretch{uncounted_.to - std::min(reach_, uncounted_.length()), uncounted_.to};
    uncounted_.to = stretch.from;
    reach_ = reach_ < std::chrono::days(365) ? reach_ * kSliceGrowth : kLatest - kEarliest;

    const Sql counts = select_spans(
        reader_, {.window = stretch, .filter = counted_filter_, .step = width_}, [](const SpanSource& source) {
          return sql("SELECT {} AS number, {} FROM {} GROUP BY number", source.slot, source.count, source.from);
        });
    std::map<Timestamp, uint64_t, std::greater<>> buckets;
    reader_.select(counts, [&](int64_t number, uint64_t spans) { buckets[Timestamp(width_ * number)] += spans; });
    for (const auto& [start, spans] : buckets) counted_.push_back({start, spans});
  }
  return !counted_.empty();
}

}  // namespace spanfold::traces
