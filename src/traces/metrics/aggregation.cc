#include "traces/metrics/aggregation.h"

#include <algorithm>
#include <set>

#include "query/traceql/lowering.h"
#include "query/traceql/typing.h"
#include "traces/metrics/collector.h"
#include "traces/search/slices.h"
#include "traces/traceql/selector.h"

namespace spanfold::traces {
namespace {

using Function = traceql::Aggregation::Function;
using Texts = std::vector<std::string_view>;

Collector::Key key_of(const Texts& typed) {
  Collector::Key key;
  std::ranges::transform(typed, std::back_inserter(key), traceql::Value::of_typed_text);
  return key;
}

// A function whose spans and fields SQL can tell. It reads rollups wherever the native chart would.
class StoredAggregation {
 public:
  // `fields` are those of `by`, and then any argument.
  StoredAggregation(store::Reader& reader, const SpanQuery& query, const traceql::Aggregation& aggregation,
                    const std::vector<query::Field>& fields, const Intervals& intervals)
      : reader_(reader), aggregation_(aggregation), intervals_(intervals) {
    const SpanFilter filter = SpanFilter::plan(reader, query, fields);
    question_ = {.window = query.window, .filter = filter.expression(), .step = intervals.step()};
    for (size_t i = 0; i < aggregation.by.size(); ++i) question_.values.push_back(filter.typed(fields[i]));
    if (aggregation.argument) argument_ = filter.typed(fields.back());
  }

  void collect(Collector& collector) const {
    const bool is_of_duration = aggregation_.argument == traceql::Field::of(traceql::Intrinsic::kDuration);
    if (!is_of_duration) return count_by(argument_, sql("toString(argument)"), collector);
    if (aggregation_.function != Function::kHistogram) return sum_durations(collector);
    // Each duration stands for its bucket, which ends at a power of two.
    const Sql bucket = sql("if(duration < 2, duration, least(roundToExp2(duration - 1), 2305843009213693952) * 2)");
    count_by(SpanExpression::of_columns(bucket, {"duration"}), sql("concat('D', toString(argument))"), collector);
  }

  // Reads just enough of a few intervals to expect some matches in each.
  void find_exemplars(size_t wanted, Collector& collector) const {
    constexpr size_t kMostIntervals = 12;
    const std::vector<uint64_t> counts = collector.counts();
    const size_t busy = counts.size() - static_cast<size_t>(std::ranges::count(counts, 0));
    const size_t stride = 1 + busy / std::min(wanted, kMostIntervals);
    std::set<Tick> ticks;
    for (size_t i = 0, seen = 0; i < counts.size(); ++i) {
      if (counts[i] == 0 || seen++ % stride != 0) continue;
      const Window interval = intervals_.at(i);
      const Duration stretch = std::min<Duration>(
          interval.length() / std::max<int64_t>(1, static_cast<int64_t>(counts[i] / 4)), std::chrono::hours(1));
      for (Tick tick = tick_of(interval.from); start_of_tick(tick) <= interval.from + stretch; ++tick)
        ticks.insert(tick);
    }
    if (ticks.empty()) return;
    std::vector<Sql> keys;
    std::ranges::transform(question_.values, std::back_inserter(keys), &SpanExpression::raw);
    const Sql rows =
        from_spans(reader_, all_of({spans_in(question_.window), sql("tick IN {}", ticks), question_.filter.raw}));
    const Sql longest = sql(R"(
        SELECT CAST([{}] AS Array(String)) AS keys, toString({}), trace_id, start
        FROM (SELECT *, service, sent_name, span_id, parent_span_id FROM {} LIMIT 100 BY tick)
        ORDER BY duration DESC, start LIMIT 1 BY keys, intDiv(start, {}) LIMIT {})",
                            join(keys, ", "), argument_.raw, rows, intervals_.length(), wanted);
    reader_.select(longest, [&](const Texts& typed, std::string_view argument, TraceId trace_id, Timestamp start) {
      collector.offer(key_of(typed), traceql::Value::of_typed_text(argument), trace_id, start);
    });
  }

 private:
  // What to group a source by. A hash is worked out once for each text of a block, and is several times quicker to look
  // up than the text. It has 128 bits, like the hash that tells spans apart; one for each key would be too wide to
  // gain.
  Sql grouping_of(const SpanSource& source) const {
    Sql hash = sql("toUInt128(0)");
    for (size_t i = 0; i < aggregation_.by.size(); ++i)
      hash = sql("bitXor({}, reinterpretAsUInt128(sipHash128({}, {})))", hash, Sql::number(i), source.values[i]);
    return sql("place, {}", hash);
  }

  std::vector<Sql> key_names() const {
    std::vector<Sql> names;
    while (names.size() < aggregation_.by.size()) names.push_back(sql("key{}", Sql::number(names.size())));
    return names;
  }

  // The keys and the place of such a group.
  Sql groups_of(const SpanSource& source) const {
    std::vector<Sql> columns = key_names();
    for (size_t i = 0; i < columns.size(); ++i) columns[i] = sql("any({}) AS {}", source.values[i], columns[i]);
    columns.push_back(sql("{} AS place", intervals_.index_of(source.slot)));
    return join(columns, ", ");
  }

  void count_by(const SpanExpression& argument, const Sql& as_typed, Collector& collector) const {
    SpanQuestion question = question_;
    question.values.push_back(argument);
    const Sql passes = select_spans(reader_, question, [&](const SpanSource& source) {
      return sql("SELECT {}, {} AS argument, {} AS subtotal FROM {} GROUP BY {}, argument", groups_of(source),
                 source.values.back(), source.count, source.from, grouping_of(source));
    });
    reader_.select_streaming(sql("SELECT CAST([{}] AS Array(String)), place, {}, subtotal FROM ({})",
                                 join(key_names(), ", "), as_typed, passes),
                             [&](const Texts& keys, size_t interval, std::string_view typed, uint64_t count) {
                               if (count > 0)
                                 collector.add(key_of(keys), interval, traceql::Value::of_typed_text(typed), count);
                             });
  }

  void sum_durations(Collector& collector) const {
    const bool has_levels = !aggregation_.levels.empty();
    SpanQuestion question = question_;
    question.durations = true;
    const Sql passes = select_spans(reader_, question, [&](const SpanSource& source) {
      return sql(
          "SELECT {}, {} AS subtotal, {} AS total, {} AS low, {} AS high, {} AS state FROM {} GROUP BY {} HAVING "
          "subtotal > 0",
          groups_of(source), source.count, source.total, source.shortest, source.longest,
          has_levels ? source.sketch : sql("0"), source.from, grouping_of(source));
    });
    std::vector<Sql> grouping = key_names();
    grouping.push_back(sql("place"));
    const Sql points = sql(
        R"(
        SELECT CAST([{}] AS Array(String)), place, sum(subtotal), toFloat64(sum(total)) / 1e9, min(low) / 1e9, max(high) / 1e9,
               arrayMap(nanos -> nanos / 1e9, {})
        FROM ({}) GROUP BY {})",
        join(key_names(), ", "),
        has_levels ? merged_percentiles(sql("state"), sql("high"), aggregation_.levels) : sql("emptyArrayFloat64()"),
        passes, join(grouping, ", "));
    reader_.select_streaming(points, [&](const Texts& keys, size_t interval, uint64_t count, double sum, double lowest,
                                         double highest, std::vector<double> quantiles) {
      collector.add(key_of(keys), interval, {count, sum, lowest, highest, std::move(quantiles)});
    });
  }

  store::Reader& reader_;
  const traceql::Aggregation& aggregation_;
  const Intervals& intervals_;
  SpanQuestion question_;
  SpanExpression argument_{sql("''")};
};

// Any other function: it takes whole traces, a slice of the window at a time.
void collect_from_traces(store::Reader& reader, const SpanQuery& query, const traceql::Aggregation& aggregation,
                         const Intervals& intervals, Collector& collector) {
  Compiler compiler;
  std::vector<Evaluator> keys;
  keys.reserve(aggregation.by.size());
  for (const traceql::Field& field : aggregation.by) keys.push_back(compiler.value(make_field(field)));
  const Evaluator argument_of =
      compiler.value(aggregation.argument ? make_field(*aggregation.argument) : traceql::Expression());
  const auto add = [&](const Selector::Found& found) {
    for (const size_t span : found.matching()) {
      const Span& sent = found.trace.spans()[span].sent;
      const traceql::Value argument = argument_of({found.trace, span});
      Collector::Key key;
      for (const Evaluator& evaluate : keys) key.push_back(evaluate({found.trace, span}));
      collector.add(key, intervals.index_of(sent.start), argument, 1);
      collector.offer(std::move(key), argument, sent.trace_id, sent.start);
    }
  };

  const auto [search, rest] = split_search(query);
  const Selector selector(reader, search != nullptr ? *search : traceql::Stage(), compiler);
  const SpanFilter bound = SpanFilter::plan(reader, rest);
  Slices slices(reader, bound, query.window, Slices::kForWholeTraces, Slices::kForWholeTraces);
  while (const std::optional<Slice> slice = slices.next())
    selector.each_trace(reader, all_of({slice->condition(), bound.condition()}), add);
}

// Those of `by` and then any argument, if the span table has them all.
std::optional<std::vector<query::Field>> stored_fields(const traceql::Aggregation& aggregation) {
  std::vector<traceql::Field> fields = aggregation.by;
  if (aggregation.argument) fields.push_back(*aggregation.argument);
  std::vector<query::Field> stored;
  for (const traceql::Field& field : fields) {
    const std::optional<query::Field> place = stored_field(field);
    if (!place) return std::nullopt;
    stored.push_back(*place);
  }
  return stored;
}

}  // namespace

Metrics aggregate_spans(store::Reader& reader, const query::Predicate& filter, const traceql::Aggregation& aggregation,
                        const Intervals& intervals, size_t exemplars) {
  const SpanQuery query{intervals.window(), {query::All{{filter, to_predicate(aggregation.spans)}}}};
  Collector collector(aggregation, intervals);
  if (const auto fields = stored_fields(aggregation); fields && split_search(query).first == nullptr) {
    const StoredAggregation stored(reader, query, aggregation, *fields, intervals);
    stored.collect(collector);
    if (exemplars > 0) stored.find_exemplars(exemplars, collector);
  } else {
    collect_from_traces(reader, query, aggregation, intervals, collector);
  }
  return collector.finish(exemplars);
}

}  // namespace spanfold::traces
