#include "traces/trace_ranking.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "traces/slices.h"
#include "traces/span_tiers.h"

namespace spanfold::traces {
namespace {

constexpr Rank kAboveAll{std::numeric_limits<int64_t>::max(), {~Uint128{0}}};

constexpr size_t kLookupGrowth = 4;

// Three ways to the same page. The first two give up when they can't prove theirs cheaply.
class Ranking {
 public:
  Ranking(store::Reader& reader, const SpanQuery& query, const PageRequest& page)
      : reader_(reader), window_(query.window), filter_(reader, query), page_(page) {}

  std::vector<Placement> run() {
    const bool proven = reader_.uses_rollups() && (page_.order == Order::kStart ? walk_back() : sift_slowest());
    if (!proven) rank_all_matches();
    std::vector<Placement> traces;
    traces.reserve(best_.size());
    for (auto& [rank, trace] : best_) traces.push_back(std::move(trace));
    return traces;
  }

 private:
  // A trace starts no later than any of its matching spans. So read the matches from the newest back, look their
  // traces up, and stop once a whole page starts later than the next match does.
  bool walk_back() {
    // Without a filter, a trace that starts in the window matches at its start, so a later page can begin at its
    // cursor.
    Window scanned = window_;
    if (page_.after && filter_.empty() && page_.after->nanos < unix_nanos(window_.to)) {
      scanned.to = from_unix_nanos(page_.after->nanos + 1);
    }

    size_t batch = page_.limit + page_.limit / 8 + 8;
    Slices slices(reader_, filter_, scanned, filter_.empty() ? 16 * batch : 2 * batch);
    while (const std::optional<Slice> slice = slices.next()) {
      for (Rank frontier = kAboveAll;; batch = std::min(batch * kLookupGrowth, page_.thresholds.lookups)) {
        const std::vector<Rank> matches = newest_matches(*slice, frontier, batch);
        offer_all(look_up_new(matches));
        const bool exhausted = matches.size() < batch;
        frontier = exhausted ? Rank{unix_nanos(slice->window.from)} : matches.back();
        if (is_full_above(frontier)) return true;
        if (looked_up_.size() > page_.thresholds.lookups) return false;
        if (exhausted) break;
      }
    }
    return scanned == window_;
  }

  // The slowest traces of a busy window mostly match, so rank first and test the few at the top.
  bool sift_slowest() {
    if (count_possible_matches() <= page_.thresholds.spans_for_a_set) return false;
    const size_t batch = std::min(std::max(page_.limit * 8, size_t{2000}), page_.thresholds.lookups);
    const std::vector<Rank> slowest = rank_summary("true", filter_.params(), batch);
    // Most pages are full after the first few.
    for (size_t first = 0, count = 2 * page_.limit; first < slowest.size(); first += count, count *= kLookupGrowth) {
      offer_all(with_matches(look_up_new(std::span(slowest).subspan(first, std::min(count, slowest.size() - first)))));
      if (best_.size() == page_.limit) return true;
    }
    return slowest.size() < batch;
  }

  // The definition of the list, in one statement.
  void rank_all_matches() {
    engine::Params params = filter_.params();
    const std::string matched =
        fmt::format("trace_id IN (SELECT trace_id FROM spans WHERE tenant = {{tenant:String}} AND {} AND {})",
                    spans_in(window_, params), filter_.all());
    looked_up_.clear();
    best_.clear();
    offer_all(look_up_new(rank_summary(matched, params, page_.limit)));
  }

  // The traces with matches in a slice, each ranked by the earliest of these.
  std::vector<Rank> newest_matches(const Slice& slice, Rank below, size_t limit) {
    engine::Params params = filter_.params();
    const std::string sql = fmt::format(R"(
        SELECT min(start) AS nanos, trace_id
        FROM spans
        WHERE tenant = {{tenant:String}} AND {} AND {}
        GROUP BY trace_id
        HAVING (nanos, trace_id) < ({{nanos:Int64}}, {{trace_id:UInt128}})
        ORDER BY nanos DESC, trace_id DESC
        LIMIT {{limit:UInt64}})",
                                        slice.condition(params), filter_.all());
    return select_ranks(sql, std::move(params), below, limit);
  }

  // The page's first traces among those that pass `condition` and may have a span in the window.
  // The summary is sorted by trace, so this aggregates in order, in bounded memory. A trace is whole on its
  // shard, so a subquery in `condition` stays there.
  std::vector<Rank> rank_summary(std::string_view condition, engine::Params params, size_t limit) {
    params.set("first_minute", minute_of(window_.from)).set("last_minute", minute_of(window_.to));
    params.set("min_duration", page_.min_duration).set("by_start", page_.order == Order::kStart);
    const std::string sql = fmt::format(R"(
        WITH min(first_start) AS began, max(last_end) - began AS lasted
        SELECT if({{by_start:UInt8}}, began, lasted) AS nanos, trace_id
        FROM {}
        WHERE tenant = {{tenant:String}} AND {}
        GROUP BY tenant, trace_id
        HAVING (nanos, trace_id) < ({{nanos:Int64}}, {{trace_id:UInt128}}) AND lasted >= {{min_duration:Int64}}
           AND max(minute BETWEEN {{first_minute:UInt32}} AND {{last_minute:UInt32}})
        ORDER BY nanos DESC, trace_id DESC
        LIMIT {{limit:UInt64}}
        SETTINGS optimize_aggregation_in_order = {:d}, distributed_product_mode = 'local')",
                                        summary_table(reader_, params), condition, reader_.uses_rollups());
    return select_ranks(sql, std::move(params), page_.after.value_or(kAboveAll), limit);
  }

  std::vector<Rank> select_ranks(const std::string& sql, engine::Params params, Rank below, size_t limit) {
    params.set("nanos", below.nanos).set("trace_id", below.trace_id).set("limit", limit);
    std::vector<Rank> ranks;
    reader_.select(sql, std::move(params), [&](int64_t nanos, TraceId id) { ranks.push_back({nanos, id}); });
    return ranks;
  }

  // By the column keys alone, and to the hour.
  uint64_t count_possible_matches() {
    if (filter_.names_traces()) return 0;
    engine::Params params = filter_.params();
    const std::string matching = filter_.only(kColumnKeys);
    const std::string sql =
        select_span_tiers(reader_, whole_buckets(window_, kFacetsHourly.width), {{kFacetsDaily, kFacetsHourly}}, params,
                          fmt::format("SELECT sum(span_count) FROM $rollup WHERE $where AND {}", matching),
                          fmt::format("SELECT count() FROM spans WHERE $where AND {}", matching));
    uint64_t total = 0;
    reader_.select(sql, params, [&](uint64_t spans) { total += spans; });
    return total;
  }

  std::vector<Placement> with_matches(std::vector<Placement> traces) {
    engine::Params params = filter_.params();
    const std::string sql =
        fmt::format("SELECT DISTINCT trace_id FROM spans WHERE tenant = {{tenant:String}} AND {} AND {} AND {}",
                    spans_of(traces, params), spans_in(window_, params), filter_.all());
    std::set<TraceId> matching;
    reader_.select(sql, params, [&](TraceId id) { matching.insert(id); });
    std::erase_if(traces, [&](const Placement& trace) { return !matching.contains(trace.trace_id); });
    return traces;
  }

  std::vector<Placement> look_up_new(std::span<const Rank> candidates) {
    std::vector<TraceId> ids;
    for (const Rank& candidate : candidates) {
      if (looked_up_.insert(candidate.trace_id).second) ids.push_back(candidate.trace_id);
    }
    return locate(reader_, ids);
  }

  void offer_all(std::vector<Placement> traces) {
    for (Placement& trace : traces) {
      const Rank rank = rank_of(trace, page_.order);
      if (rank >= page_.after.value_or(kAboveAll) || trace.duration < page_.min_duration) continue;
      best_.emplace(rank, std::move(trace));
      if (best_.size() > page_.limit) best_.erase(std::prev(best_.end()));
    }
  }

  bool is_full_above(Rank frontier) const { return best_.size() == page_.limit && best_.rbegin()->first >= frontier; }

  store::Reader& reader_;
  const Window window_;
  const SpanFilter filter_;
  const PageRequest& page_;
  std::set<TraceId> looked_up_;
  std::map<Rank, Placement, std::greater<>> best_;  // At most a page.
};

}  // namespace

std::vector<Placement> rank_traces(store::Reader& reader, const SpanQuery& query, const PageRequest& page) {
  return Ranking(reader, query, page).run();
}

}  // namespace spanfold::traces
