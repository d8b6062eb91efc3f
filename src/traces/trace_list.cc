#include "traces/trace_list.h"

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

// In-order aggregation is quicker on smaller blocks than the engine's defaults.
constexpr std::string_view kInOrder =
    "optimize_aggregation_in_order = 1, max_block_size = 8192, aggregation_in_order_max_block_bytes = 1000000";

// Three ways to the same page. The first two give up when they can't prove theirs cheaply.
class Ranking {
 public:
  Ranking(store::Reader& reader, const SpanQuery& query, const PageRequest& page)
      : reader_(reader),
        window_(query.window),
        filter_(reader, query),
        page_(page),
        cursor_(page.after.value_or(kAboveAll)) {}

  std::vector<ListedTrace> run() {
    const bool proven = reader_.uses_rollups() && (page_.order == Order::kStart ? find_newest() : sift_slowest());
    if (!proven) rank_all_matches();
    std::vector<ListedTrace> traces;
    traces.reserve(best_.size());
    for (auto& [rank, trace] : best_) traces.push_back(std::move(trace));
    return traces;
  }

 private:
  // Most traces of a later page match before its cursor. The others start before it, and match only afterwards.
  bool find_newest() {
    if (cursor_.nanos >= unix_nanos(window_.to)) return walk_back(window_);
    const Timestamp seam = std::max(window_.from, from_unix_nanos(cursor_.nanos + 1));
    if (!walk_back({window_.from, seam})) return false;
    const Window later{seam, window_.to};
    if (!is_full()) return walk_back(later);

    const Window page_time{from_unix_nanos(last_rank().nanos), seam};
    // Without a filter, a trace that starts in the window matches at its start.
    if (filter_.empty() && page_time.from >= window_.from) return true;
    if (count_spans(page_time, "true") > page_.thresholds.few_spans) return walk_back(later);
    offer(look_up_new(running_during(page_time, later)));
    return true;
  }

  // A trace starts no later than any of its matching spans. So read the matches from the newest back, look their
  // traces up, and stop once a whole page starts later than the next match does.
  bool walk_back(Window scanned) {
    const size_t first_batch = page_.limit + page_.limit / 8 + 8;
    Slices slices(reader_, filter_, scanned, (filter_.empty() ? 16 : 4) * first_batch);
    std::vector<TraceId> waiting;  // Until they might fill the page.
    while (const std::optional<Slice> slice = slices.next()) {
      Rank frontier = kAboveAll;
      for (bool exhausted = false; !exhausted;) {
        const size_t batch = std::max(first_batch, looked_up_.size()) - waiting.size();
        const std::vector<Rank> matches = newest_matches(*slice, frontier, batch);
        exhausted = matches.size() < batch;
        frontier = exhausted ? Rank{unix_nanos(slice->window.from)} : matches.back();
        std::ranges::transform(matches, std::back_inserter(waiting), &Rank::trace_id);
        if (best_.size() + waiting.size() < page_.limit) continue;

        offer(look_up_new(std::exchange(waiting, {})));
        if (is_full() && last_rank() >= frontier) return true;
        if (looked_up_.size() > page_.thresholds.lookups) return false;
      }
    }
    offer(look_up_new(waiting));
    return true;
  }

  // The slowest traces of a busy window mostly match, so rank first and test the few at the top.
  bool sift_slowest() {
    if (filter_.names_traces()) return false;
    if (count_spans(window_, filter_.only(kColumnKeys)) <= page_.thresholds.few_spans) return false;
    const size_t most = std::min(std::max(page_.limit * 8, size_t{2000}), page_.thresholds.lookups);
    const std::vector<TraceId> slowest = rank_summary("true", filter_.params(), most);
    for (std::span rest = slowest; !rest.empty() && !is_full();) {
      const size_t batch = std::min(std::max(page_.limit + page_.limit / 4, looked_up_.size()), rest.size());
      engine::Params params = filter_.params();
      const std::string matching = matches_in(window_, params);
      keep_best(describe_traces(reader_, look_up_new(rest.first(batch)), matching, params));
      rest = rest.subspan(batch);
    }
    return is_full() || slowest.size() < most;
  }

  // The definition of the list, in one statement.
  void rank_all_matches() {
    engine::Params params = filter_.params();
    const std::string matched = has_match_in(window_, params);
    looked_up_.clear();
    best_.clear();
    offer(look_up_new(rank_summary(matched, params, page_.limit)));
  }

  std::string matches_in(Window window, engine::Params& params) const {
    return fmt::format("{} AND {}", spans_in(window, params), filter_.all());
  }

  // A trace is whole on its shard, so a statement with this subquery sets `distributed_product_mode` to stay there.
  std::string has_match_in(Window window, engine::Params& params) const {
    return fmt::format("trace_id IN (SELECT trace_id FROM spans WHERE tenant = {{tenant:String}} AND {})",
                       matches_in(window, params));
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
    params.set("nanos", below.nanos).set("trace_id", below.trace_id).set("limit", limit);
    std::vector<Rank> ranks;
    reader_.select(sql, params, [&](int64_t nanos, TraceId id) { ranks.push_back({nanos, id}); });
    return ranks;
  }

  // The traces with any span in one window and a match in another.
  std::vector<TraceId> running_during(Window running, Window matching) {
    engine::Params params = filter_.params();
    const std::string sql = fmt::format(R"(
        SELECT DISTINCT trace_id FROM spans WHERE tenant = {{tenant:String}} AND {} AND {}
        SETTINGS distributed_product_mode = 'local')",
                                        spans_in(running, params), has_match_in(matching, params));
    return select_ids(sql, params);
  }

  // The page's first traces among those that pass `condition` and may have a span in the window.
  // The summary is sorted by trace, so this aggregates in order, in bounded memory.
  std::vector<TraceId> rank_summary(std::string_view condition, engine::Params params, size_t limit) {
    params.set("first_tick", tick_of(window_.from)).set("last_tick", tick_of(window_.to));
    params.set("min_duration", page_.min_duration).set("by_start", page_.order == Order::kStart);
    params.set("nanos", cursor_.nanos).set("trace_id", cursor_.trace_id).set("limit", limit);
    const std::string sql = fmt::format(R"(
        WITH min(first_start) AS began, max(last_end) - began AS lasted, if({{by_start:UInt8}}, began, lasted) AS nanos
        SELECT trace_id
        FROM {}
        WHERE tenant = {{tenant:String}} AND {}
        GROUP BY tenant, trace_id
        HAVING (nanos, trace_id) < ({{nanos:Int64}}, {{trace_id:UInt128}}) AND lasted >= {{min_duration:Int64}}
           AND max(tick BETWEEN {{first_tick:UInt32}} AND {{last_tick:UInt32}})
        ORDER BY nanos DESC, trace_id DESC
        LIMIT {{limit:UInt64}}
        SETTINGS distributed_product_mode = 'local', {})",
                                        summary_table(reader_, params), condition,
                                        reader_.uses_rollups() ? kInOrder : "optimize_aggregation_in_order = 0");
    return select_ids(sql, params);
  }

  std::vector<TraceId> select_ids(const std::string& sql, const engine::Params& params) {
    std::vector<TraceId> ids;
    reader_.select(sql, params, [&](TraceId id) { ids.push_back(id); });
    return ids;
  }

  // To five minutes. The condition is on column keys.
  uint64_t count_spans(Window window, std::string_view condition) {
    engine::Params params = filter_.params();
    const std::string sql =
        select_span_tiers(reader_, whole_buckets(window, kFacets5Min.width), {{kFacetsDaily, kFacets5Min}}, params,
                          fmt::format("SELECT sum(span_count) FROM $rollup WHERE $where AND {}", condition),
                          fmt::format("SELECT count() FROM spans WHERE $where AND {}", condition));
    uint64_t total = 0;
    reader_.select(sql, params, [&](uint64_t spans) { total += spans; });
    return total;
  }

  std::vector<Placement> look_up_new(std::span<const TraceId> candidates) {
    std::vector<TraceId> ids;
    std::ranges::copy_if(candidates, std::back_inserter(ids), [&](TraceId id) { return looked_up_.insert(id).second; });
    return locate(reader_, ids);
  }

  // Takes traces that are known to match.
  void offer(std::vector<Placement> traces) {
    std::erase_if(traces, [&](const Placement& trace) { return starts_off_the_page(trace.ticks.front()); });
    keep_best(describe_traces(reader_, traces));
  }

  bool starts_off_the_page(Tick tick) const {
    if (page_.order != Order::kStart) return false;
    return unix_nanos(start_of_tick(tick)) > cursor_.nanos ||
           (is_full() && unix_nanos(start_of_tick(tick + 1)) <= last_rank().nanos);
  }

  void keep_best(std::vector<ListedTrace> traces) {
    for (ListedTrace& trace : traces) {
      const Rank rank = trace.rank(page_.order);
      if (rank >= cursor_ || trace.duration < page_.min_duration) continue;
      best_.emplace(rank, std::move(trace));
      if (best_.size() > page_.limit) best_.erase(std::prev(best_.end()));
    }
  }

  bool is_full() const { return best_.size() == page_.limit; }
  Rank last_rank() const { return best_.rbegin()->first; }

  store::Reader& reader_;
  const Window window_;
  const SpanFilter filter_;
  const PageRequest& page_;
  const Rank cursor_;
  std::set<TraceId> looked_up_;
  std::map<Rank, ListedTrace, std::greater<>> best_;  // At most a page.
};

}  // namespace

TracePage list_traces(store::Reader& reader, const SpanQuery& query, const PageRequest& page) {
  PageRequest with_one_more = page;
  ++with_one_more.limit;
  TracePage found{Ranking(reader, query, with_one_more).run()};
  reader.use_raw();
  if (found.traces.size() > page.limit) {
    found.traces.pop_back();
    found.next = found.traces.back().rank(page.order);
  }
  return found;
}

}  // namespace spanfold::traces
