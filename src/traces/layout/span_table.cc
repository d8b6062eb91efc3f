#include "traces/layout/span_table.h"

#include <algorithm>

#include "store/rollups/tiers.h"
#include "store/tables.h"
#include "traces/layout/tick.h"

namespace spanfold::traces {
namespace {

// Raw rows in whole ticks need no look at `start`, which is the most expensive of their columns.
bool is_in_whole_ticks(Window window) { return whole_buckets(window, kTickLength) == window; }

SpanSource raw_source(const Sql& from, const SpanQuestion& question) {
  const bool ticks_suffice = question.step % kTickLength == Duration::zero();
  SpanSource source{.from = from,
                    .slot = ticks_suffice ? sql("toInt64(intDiv(tick, {}))", question.step / kTickLength)
                                          : sql("intDiv(start, {})", question.step),
                    .count = sql("count()"),
                    .weight = sql("sum(weight)"),
                    .errors = sql("countIf(error)"),
                    .total = sql("sum(toInt128(duration))"),
                    .shortest = sql("min(duration)"),
                    .longest = sql("max(duration)"),
                    .sketch = sql("quantilesDDState(0.01, 0.5, 0.95, 0.99)(duration)")};
  std::ranges::transform(question.values, std::back_inserter(source.values), &SpanExpression::raw);
  return source;
}

SpanSource rollup_source(const Sql& from, const SpanQuestion& question) {
  SpanSource source{.from = from,
                    .slot = sql("intDiv(toInt64(bucket) * 60000000000, {})", question.step),
                    .count = sql("sum(span_count)"),
                    .weight = sql("sum(total_weight)"),
                    .errors = sql("sumIf(span_count, error)"),
                    .total = sql("sum(total_duration)"),
                    .shortest = sql("min(shortest)"),
                    .longest = sql("max(longest)"),
                    .sketch = sql("quantilesDDMergeState(0.01, 0.5, 0.95, 0.99)(sketch)")};
  std::ranges::transform(question.values, std::back_inserter(source.values), &SpanExpression::rollup);
  return source;
}

// For what the filter and the values need together.
SpanExpression needs_of(const SpanQuestion& question) {
  std::vector<SpanExpression> all = question.values;
  all.push_back(question.filter);
  return SpanExpression::all_of(all);
}

store::Tiers tiers_for(const SpanQuestion& question) {
  return store::choose_tiers(store::kSpans, {needs_of(question).columns, question.durations});
}

}  // namespace

Sql from_spans(const store::Reader& reader, const Sql& condition) { return reader.from(store::kSpans, condition); }

Sql spans_in(Window window) {
  // The ticks are for the primary key.
  const Sql ticks =
      sql("tick BETWEEN {} AND {}", tick_of(window.from), tick_of(std::max(window.from, window.to - Duration(1))));
  return !window.empty() && is_in_whole_ticks(window)
             ? ticks
             : sql("{} AND start >= {} AND start < {}", ticks, window.from, window.to);
}

Sql spans_in_buckets(std::span<const uint32_t> buckets, std::chrono::minutes width) {
  return sql("intDiv(tick, {}) IN {}", Sql::number(width / kTickLength), buckets);
}

Window whole_buckets(Window window, Duration width) {
  return {align_down(window.from, width), align_down(window.to + width - Duration(1), width)};
}

SpanExpression SpanExpression::all_of(const std::vector<SpanExpression>& conditions) {
  SpanExpression all;
  std::vector<Sql> raw;
  std::vector<Sql> rollup;
  for (const SpanExpression& condition : conditions) {
    raw.push_back(condition.raw);
    rollup.push_back(condition.rollup);
    all.columns.insert(condition.columns.begin(), condition.columns.end());
    all.raw_only.insert(all.raw_only.end(), condition.raw_only.begin(), condition.raw_only.end());
  }
  all.raw = spanfold::all_of(raw);
  all.rollup = spanfold::all_of(rollup);
  return all;
}

Sql select_spans(store::Reader& reader, const SpanQuestion& question,
                 const std::function<Sql(const SpanSource&)>& select) {
  store::Tiers tiers = reader.uses_rollups() ? tiers_for(question) : store::Tiers();
  // A tier's bucket must lie within one of the question's.
  std::erase_if(tiers, [&](const store::Rollup& tier) { return question.step % tier.width != Duration::zero(); });

  const auto of_source = [&](const Sql& from, bool is_raw) {
    return select(is_raw ? raw_source(from, question) : rollup_source(from, question));
  };
  store::TieredSelect tiered{store::kSpans, spans_in, question.filter.raw, of_source, question.filter.rollup};
  if (const std::vector<Sql> raw_only = needs_of(question).raw_only; !raw_only.empty())
    tiered.raw_only = any_of(raw_only);

  const Window window = question.window;
  const Window inner{align_down(window.from + kTickLength - Duration(1), kTickLength),
                     align_down(window.to, kTickLength)};
  const bool scans = tiers.empty() || tiered.raw_only;
  if (!scans || inner == window || inner.length() < std::chrono::minutes(30))
    return store::select_tiers(reader, window, tiers, tiered);

  const Sql ends = any_of({spans_in({window.from, inner.from}), spans_in({inner.to, window.to})});
  return sql("{}\nUNION ALL\n{}", store::select_tiers(reader, inner, tiers, tiered),
             of_source(from_spans(reader, all_of({ends, question.filter.raw})), /*is_raw=*/true));
}

std::optional<std::chrono::minutes> finest_step(const SpanQuestion& question) {
  const store::Tiers tiers = tiers_for(question);
  if (tiers.empty() || !needs_of(question).raw_only.empty()) return std::nullopt;
  return tiers.back().width;
}

// Of n values, the engine takes the one at floor(p·(n − 1)), from 0. With the longest counted twice and p a hair lower,
// that is the one at ⌈p·n⌉, from 1.
Sql merged_percentiles(const Sql& sketches, const Sql& longest, std::span<const double> levels) {
  std::string parameters = "0.01";
  for (const double level : levels) parameters += fmt::format(", {:.13f}", std::max(0.0, level - 1e-12));
  return sql("finalizeAggregation(quantilesDDMergeState({0})({1}) + arrayReduce('quantilesDDState({0})', [max({2})]))",
             Sql(parameters, {}), sketches, longest);
}

}  // namespace spanfold::traces
