#include "traces/search/longest_spans.h"

#include <algorithm>
#include <optional>
#include <set>

#include "traces/layout/span_table.h"

namespace spanfold::traces {
namespace {

// Where to look for the longest spans.
struct Peaks {
  Duration floor{};
  Sql condition = sql("true");
};

// Each of a rollup's maxima is a span's. So at least `wanted` spans reach the lowest of the `wanted` highest, and none
// does in a bucket that has no such maximum.
Peaks find_peaks(store::Reader& reader, Window window, const SpanFilter& filter, size_t wanted) {
  SpanQuestion question{.window = window, .filter = filter.expression(), .durations = true};
  const std::optional<std::chrono::minutes> width = finest_step(question);
  if (!width || !reader.uses_rollups()) return {};
  question.step = *width;
  const Sql maxima = select_spans(reader, question, [](const SpanSource& source) {
    return sql("SELECT {} AS high, {} AS slot FROM {} GROUP BY slot, service, env, error, root, entry", source.longest,
               source.slot, source.from);
  });

  Peaks peaks;
  std::vector<uint32_t> buckets;
  reader.select(sql("SELECT high, slot FROM ({}) ORDER BY high DESC LIMIT {}", maxima, wanted + 1),
                [&](Duration high, int64_t slot) {
                  peaks.floor = high + Duration(1);  // A bucket that was cut off may have one as long as the last.
                  buckets.push_back(static_cast<uint32_t>(slot));
                });
  if (buckets.size() <= wanted) return {};
  peaks.condition = sql("duration >= {} AND {}", peaks.floor, spans_in_buckets(buckets, *width));
  return peaks;
}

}  // namespace

// Reads the matching spans from the longest down. A trace is first met at its rank, unless it was on an earlier page.
std::vector<ListedTrace> rank_by_longest_span(store::Reader& reader, const SpanQuery& query, const PageRequest& page) {
  const SpanFilter filter = SpanFilter::plan(reader, query);
  const Sql matches = all_of({spans_in(query.window), filter.condition()});
  std::vector<ListedTrace> traces;
  std::set<TraceId> seen;
  std::optional<Rank> frontier = page.after;

  for (size_t wanted = 8 * page.limit; traces.size() < page.limit;
       wanted = std::max(wanted, std::min(4 * wanted, page.thresholds.lookups))) {
    const Peaks peaks = frontier ? Peaks() : find_peaks(reader, query.window, filter, wanted);
    const Sql below =
        frontier ? sql("duration <= {0} AND (duration < {0} OR trace_id < {1})", frontier->nanos, frontier->trace_id)
                 : sql("true");
    std::vector<TraceId> met;
    size_t spans = 0;
    reader.select(sql("SELECT duration, trace_id FROM {} ORDER BY duration DESC, trace_id DESC LIMIT {}",
                      from_spans(reader, all_of({matches, peaks.condition, below})), Sql::number(wanted)),
                  [&](Duration duration, TraceId id) {
                    ++spans;
                    frontier = {duration.count(), id};
                    if (seen.insert(id).second) met.push_back(id);
                  });

    for (std::span rest = met; !rest.empty() && traces.size() < page.limit;) {
      const size_t batch = std::min(std::max(page.limit, met.size() - rest.size()), rest.size());
      for (ListedTrace& trace : describe_traces(reader, locate(reader, rest.first(batch)), matches)) {
        const bool was_listed = page.after && trace.rank(Order::kSpanDuration) >= *page.after;
        if (!was_listed && trace.duration >= page.min_duration) traces.push_back(std::move(trace));
      }
      rest = rest.subspan(batch);
    }
    if (spans == wanted) continue;
    if (peaks.floor == Duration::zero()) break;
    frontier = {peaks.floor.count()};
  }

  std::ranges::sort(traces, std::greater(), [](const ListedTrace& trace) { return trace.rank(Order::kSpanDuration); });
  traces.resize(std::min(traces.size(), page.limit));
  return traces;
}

}  // namespace spanfold::traces
