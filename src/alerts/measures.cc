#include "alerts/measures.h"

#include <algorithm>
#include <array>
#include <set>

#include "errors/layout/error_table.h"
#include "errors/search/history.h"
#include "errors/search/triage.h"

namespace spanfold::alerts {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostValues = 200'000;

void preview_limit(store::Reader& reader, const Rule& rule, Window window, const Buckets& buckets, Preview& result) {
  std::map<int64_t, Values> steps = Gauge(reader, rule, window).in_steps(window, buckets.step());
  std::set<std::string> seen;
  if (rule.by.empty()) seen.emplace();
  std::map<std::string, Preview::Firing> running;
  const auto end_run = [&](Preview::Firing run) {
    run.window.from += rule.lasting;
    if (!run.window.empty()) result.firings.push_back(std::move(run));
  };
  const auto worse = [&](double one, double other) {
    return rule.is_below ? std::min(one, other) : std::max(one, other);
  };
  for (size_t i = 0; i < buckets.size(); ++i) {
    const Window bucket{buckets.start(i), buckets.start(i) + buckets.step()};
    Values& values = steps[bucket.from.time_since_epoch() / buckets.step()];
    if (rule.counts() && (rule.is_below || rule.by.empty())) {
      for (const auto& [group, value] : values) seen.insert(group);
      for (const std::string& group : seen) values.try_emplace(group, 0);
    }
    for (const auto& [group, value] : values) {
      result.values[i] = worse(value, result.values[i].value_or(value));
      if (!rule.is_breached_by(value)) continue;
      Preview::Firing& run = running.try_emplace(group, Preview::Firing{group, bucket, value}).first->second;
      run = {group, {run.window.from, bucket.to}, worse(run.worst, value)};
    }
    std::erase_if(running,
                  [&](const auto& run) { return run.second.window.to < bucket.to && (end_run(run.second), true); });
  }
  for (const auto& [group, run] : running) end_run(run);
}

// Past resolutions aren't kept, so of regressions it finds only those that last.
void preview_news(store::Reader& reader, const Rule& rule, Window window, const Buckets& buckets, Preview& result) {
  const query::Predicate regressed{query::All{{rule.filter, query::equals("state", "regressed")}}};
  const auto search = errors::Search::plan(reader, window, rule.on == Subject::kRegression ? regressed : rule.filter);
  const Sql is_news = rule.on == Subject::kRegression
                          ? sql("true")
                          : sql("grouped IN (SELECT grouped FROM ({}) WHERE first_seen >= {})",
                                first_sightings(reader, search.view()), window.from);
  std::ranges::fill(result.values, 0);
  reader.select(sql("SELECT {} AS grouped, min(time), count() FROM {} GROUP BY grouped HAVING {} LIMIT {}",
                    search.view().group(), search.from(reader), is_news, kMostValues),
                [&](errors::Fingerprint group, Timestamp first, uint64_t count) {
                  std::optional<double>& value =
                      result.values.at(buckets.index_of(first.time_since_epoch() / buckets.step()));
                  value = value.value_or(0) + 1;
                  result.firings.push_back({group.hex(), {first, window.to}, static_cast<double>(count)});
                });
}

}  // namespace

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

Preview preview(store::Reader& reader, const Rule& rule, Window window, const Buckets& buckets) {
  Preview result{std::vector<std::optional<double>>(buckets.size())};
  (rule.has_limit() ? preview_limit : preview_news)(reader, rule, window, buckets, result);
  std::ranges::sort(result.firings, {}, [](const Preview::Firing& firing) { return firing.window.from; });
  return result;
}

}  // namespace spanfold::alerts
