#include "traces/search/trace_list.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "traces/layout/span_table.h"
#include "traces/search/longest_spans.h"
#include "traces/search/slices.h"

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
        filter_(SpanFilter::plan_lazily(reader, query)),
        page_(page),
        floor_(std::max(page.min_duration, filter_.shortest_trace())),
        cursor_(page.after.value_or(kAboveAll)) {}

  std::vector<ListedTrace> run() {
    const bool by_start = page_.order == Order::kStart;
    const bool proven = reader_.uses_rollups() && ((by_start && find_newest()) ||
                                                   ((!by_start || floor_ > Duration::zero()) && find_in_summary()));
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
    const Timestamp boundary = std::max(window_.from, from_unix_nanos(cursor_.nanos + 1));
    if (!walk_back({window_.from, boundary})) return false;
    const Window later{boundary, window_.to};
    if (!is_full()) return walk_back(later);

    const Window page_time{from_unix_nanos(last_rank().nanos), boundary};
    // Without a filter, a trace that starts in the window matches at its start.
    if (filter_.empty() && page_time.from >= window_.from) return true;
    if (filter_.is_prefilter() || count_spans(page_time, {}) > page_.thresholds.few_spans) return walk_back(later);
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
      const Sql matching = filter_.within(reader_, slice->condition());
      Rank frontier = kAboveAll;
      for (bool exhausted = false; !exhausted;) {
        const size_t batch = std::max(first_batch, looked_up_.size()) - waiting.size();
        const std::vector<Rank> matches = newest_matches(matching, frontier, batch);
        exhausted = matches.size() < batch;
        frontier = exhausted ? Rank{unix_nanos(slice->window.from)} : matches.back();
        std::ranges::transform(matches, std::back_inserter(waiting), &Rank::trace_id);
        if (best_.size() + waiting.size() < page_.limit) continue;

        offer(look_up_new(std::exchange(waiting, {})));
        if (is_full() && last_rank() >= frontier) return true;
        if (looked_up_.size() > page_.thresholds.lookups || is_floor_too_high()) return false;
      }
    }
    offer(look_up_new(waiting));
    return true;
  }

  // So few traces last long enough that the walk would not fill the page soon.
  bool is_floor_too_high() const {
    const size_t lookups = looked_up_.size();
    return floor_ > Duration::zero() && lookups > 8 * page_.limit &&
           lookups * page_.limit > (best_.size() + 1) * page_.thresholds.lookups / 2;
  }

  // The slow traces of a busy window mostly match, so rank first and test the few at the top.
  bool find_in_summary() {
    if (filter_.names_traces()) return false;
    if (count_spans(window_, filter_.in_rollups()) <= page_.thresholds.few_spans) return false;
    looked_up_.clear();
    best_.clear();
    const size_t most = std::min(std::max(page_.limit * 8, size_t{2000}), page_.thresholds.lookups);
    const std::vector<TraceId> slowest = rank_summary(sql("true"), most);
    for (std::span rest = slowest; !rest.empty() && !is_full();) {
      const size_t batch = std::min(std::max(page_.limit + page_.limit / 4, looked_up_.size()), rest.size());
      const std::vector<Placement> traces = look_up_new(rest.first(batch));
      keep_best(describe_traces(reader_, traces, filter_.among(reader_, traces, spans_in(window_))));
      rest = rest.subspan(batch);
    }
    return is_full() || slowest.size() < most;
  }

  // The definition of the list, in one statement.
  void rank_all_matches() {
    looked_up_.clear();
    best_.clear();
    offer(look_up_new(rank_summary(has_match_in(window_), page_.limit)));
  }

  // A trace is whole on its shard, so a statement with this subquery sets `distributed_product_mode` to stay there.
  Sql has_match_in(Window window) const {
    return sql("trace_id IN (SELECT trace_id FROM {})", from_spans(reader_, filter_.within(reader_, spans_in(window))));
  }

  // The traces with matches in a slice, each ranked by the earliest of these.
  std::vector<Rank> newest_matches(const Sql& matching, Rank below, size_t limit) {
    const Sql newest = sql(R"(
        SELECT min(start) AS nanos, trace_id
        FROM {}
        GROUP BY trace_id
        HAVING (nanos, trace_id) < ({}, {})
        ORDER BY nanos DESC, trace_id DESC
        LIMIT {})",
                           from_spans(reader_, matching), below.nanos, below.trace_id, limit);
    std::vector<Rank> ranks;
    reader_.select(newest, [&](int64_t nanos, TraceId id) { ranks.push_back({nanos, id}); });
    return ranks;
  }

  // The traces with any span in one window and a match in another.
  std::vector<TraceId> running_during(Window running, Window matching) {
    return select_ids(sql("SELECT DISTINCT trace_id FROM {} SETTINGS distributed_product_mode = 'local'",
                          from_spans(reader_, all_of({spans_in(running), has_match_in(matching)}))));
  }

  // The page's first traces among those that pass `condition` and may have a span in the window.
  // The summary is sorted by trace, so this aggregates in order, in bounded memory.
  std::vector<TraceId> rank_summary(const Sql& condition, size_t limit) {
    return select_ids(
        sql(R"(
        WITH min(first_start) AS began, max(last_end) - began AS lasted, {nanos} AS nanos
        SELECT trace_id
        FROM {summary}
        GROUP BY tenant, trace_id
        HAVING (nanos, trace_id) < {cursor} AND lasted >= {floor} AND max(tick BETWEEN {first_tick} AND {last_tick})
        ORDER BY nanos DESC, trace_id DESC
        LIMIT {limit}
        SETTINGS distributed_product_mode = 'local', {order})",
            named("nanos", page_.order == Order::kStart ? sql("began") : sql("lasted")),
            named("summary", from_summary(reader_, condition)),
            named("cursor", sql("({}, {})", cursor_.nanos, cursor_.trace_id)), named("floor", floor_),
            named("first_tick", tick_of(window_.from)), named("last_tick", tick_of(window_.to)), named("limit", limit),
            named("order", reader_.uses_rollups() ? sql(kInOrder) : sql("optimize_aggregation_in_order = 0"))));
  }

  std::vector<TraceId> select_ids(const Sql& statement) {
    std::vector<TraceId> ids;
    reader_.select(statement, [&](TraceId id) { ids.push_back(id); });
    return ids;
  }

  // To the nearest buckets. The filter is one that the rollups can decide.
  uint64_t count_spans(Window window, const SpanFilter& filter) {
    SpanQuestion question{.filter = filter.expression()};
    question.window = whole_buckets(window, finest_step(question).value());
    const Sql counts = select_spans(reader_, question, [](const SpanSource& source) {
      return sql("SELECT {} FROM {}", source.count, source.from);
    });
    uint64_t total = 0;
    reader_.select(counts, [&](uint64_t spans) { total += spans; });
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
      if (rank >= cursor_ || trace.duration < floor_) continue;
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
  const Duration floor_;
  const Rank cursor_;
  std::set<TraceId> looked_up_;
  std::map<Rank, ListedTrace, std::greater<>> best_;  // At most a page.
};

}  // namespace

TracePage list_traces(store::Reader& reader, const SpanQuery& whole_query, const PageRequest& page) {
  // The list measures its traces anyway, which is quicker than a filter on their durations.
  const auto [floor, query] = split_trace_floor(whole_query);
  PageRequest with_one_more = page;
  with_one_more.min_duration = std::max(page.min_duration, floor);
  ++with_one_more.limit;
  TracePage found{page.order == Order::kSpanDuration ? rank_by_longest_span(reader, query, with_one_more)
                                                     : Ranking(reader, query, with_one_more).run()};
  reader.use_raw();
  if (found.traces.size() > page.limit) {
    found.traces.pop_back();
    found.next = found.traces.back().rank(page.order);
  }
  return found;
}

}  // namespace spanfold::traces
