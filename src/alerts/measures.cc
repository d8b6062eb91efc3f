#include "alerts/measures.h"

#include <algorithm>
#include <array>

#include "errors/layout/error_table.h"

namespace spanfold::alerts {

using namespace std::chrono_literals;

Gauge::Gauge(store::Reader& reader, const Rule& rule, Window reach) : reader_(reader), rule_(rule) {
  if (rule.on == Subject::kErrors) {
    errors_ = errors::Search::plan(reader, reach, rule.filter);
  } else {
    spans_ = traces::SpanFilter::plan(reader, {reach, rule.filter},
                                      rule.by.empty() ? std::vector<query::Field>() : std::vector{rule.grouping()});
  }
}

std::map<int64_t, Values> Gauge::read(Window window, Duration step) const {
  std::map<int64_t, Values> steps;
  size_t rows = 0;
  reader_.select(sql("{} LIMIT {}", spans_ ? of_spans(window, step) : of_errors(window, step), kMostValues + 1),
                 [&](int64_t slot, std::string group, uint64_t count, double value) {
                   if (++rows > kMostValues)
                     fail(Fault::kTooCostly, "{} has too many values: choose a key with fewer, or add filters",
                          rule_.by);
                   if (count >= (rule_.counts() ? 1 : rule_.min_count) && group.empty() == rule_.by.empty())
                     steps[slot][std::move(group)] = value;
                 });
  return steps;
}

Sql Gauge::of_spans(Window window, Duration step) const {
  const bool is_percentile = rule_.measure >= Measure::kP50;
  const traces::SpanExpression group =
      rule_.by.empty() ? traces::SpanExpression{sql("''")} : spans_->text(rule_.grouping());
  const Sql passes = traces::select_spans(
      reader_, {window, spans_->expression(), {group}, is_percentile, step}, [&](const traces::SpanSource& source) {
        const Sql figures =
            is_percentile ? sql("{} AS low, {} AS high, {} AS state", source.shortest, source.longest, source.sketch)
                          : sql("{} AS failed", source.errors);
        return sql("SELECT {} AS slot, ifNull({}, '') AS value, {} AS subtotal, {} FROM {} GROUP BY slot, value",
                   step == 0s ? sql("toInt64(0)") : source.slot, source.values[0], source.count, figures, source.from);
      });
  Sql figure = rule_.measure == Measure::kCount ? sql("sum(subtotal)")
               : rule_.counts()                 ? sql("sum(failed)")
                                                : sql("sum(failed) / sum(subtotal)");
  if (is_percentile) {
    const std::array level{
        traces::kUsualPercentiles.at(std::to_underlying(rule_.measure) - std::to_underlying(Measure::kP50))};
    figure = sql("greatest(least(round({}[1]), toFloat64(max(high))), toFloat64(min(low)))",
                 traces::merged_percentiles(sql("state"), sql("high"), level));
  }
  return sql("SELECT slot, value, sum(subtotal), toFloat64({}) FROM ({}) GROUP BY slot, value", figure, passes);
}

// For a count that is too low, an error that may yet prove an echo gets the benefit of the doubt.
Sql Gauge::of_errors(Window window, Duration step) const {
  const Sql group = rule_.by.empty()            ? sql("''")
                    : rule_.by == "fingerprint" ? sql("leftPad(lower(hex({})), 16, '0')", errors_->view().group())
                                                : sql("toString({})", errors::event_column(rule_.grouping()).as_text());
  return sql(
      "SELECT {} AS slot, {} AS value, count(), toFloat64({}) FROM {} GROUP BY slot, value",
      step == 0s ? sql("toInt64(0)") : sql("intDiv(time, {})", step), group,
      rule_.measure == Measure::kUsers ? sql("uniqExactIf(user_hash, user_hash != 0)") : sql("count()"),
      errors_->from(reader_, all_of({errors::events_in(window), rule_.is_below ? sql("true") : errors::is_settled()})));
}

// Longer than the window, it would leave a gap between the two that are judged.
Duration lateness_of(const Rule& rule) { return std::min<Duration>(rule.window, 30s); }

}  // namespace spanfold::alerts
