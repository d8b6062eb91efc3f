#include "traces/span_filter.h"

#include <algorithm>
#include <iterator>

#include "traces/layout/span_table.h"
#include "traces/layout/trace_summary.h"
#include "traces/search/slices.h"
#include "traces/traceql/selector.h"

namespace spanfold::traces {

namespace {

// Stands for the fields of a condition from TraceQL, which no facet may take for a term on its own key.
const std::set<query::Field> kOfTraceQl{{"traceql"}};

bool is_from_traceql(const query::Predicate& predicate) {
  return std::ranges::any_of(tests_of(predicate), [](const query::Test& test) {
    return std::holds_alternative<traceql::Value>(test.operand);
  });
}

std::optional<Duration> trace_floor_of(const query::Predicate& conjunct) {
  if (fields_of(conjunct) != std::set<query::Field>{{"trace_duration"}}) return std::nullopt;
  Duration floor = Duration::max();  // Repeats mean any of them.
  for (const query::Test& test : tests_of(conjunct)) floor = std::min(floor, std::get<Duration>(test.operand));
  return floor;
}

SpanExpression plan_condition(store::Reader& reader, Window window, const SpanFields& fields,
                              const query::Predicate& conjunct) {
  const std::optional<Duration> floor = trace_floor_of(conjunct);
  return floor ? SpanExpression::of_columns(in_traces_lasting(reader, window, *floor), {"trace_id"})
               : fields.condition(conjunct);
}

auto adding_to(KeyedSpans& keyed) {
  return [&keyed](const Selector::Found& found) {
    for (const size_t span : found.matching()) keyed.add(found.trace.spans()[span]);
  };
}

}  // namespace

SpanFilter SpanFilter::plan(store::Reader& reader, const SpanQuery& query, const std::vector<query::Field>& texts,
                            const std::set<query::Field>& optional) {
  SpanFilter filter = plan_lazily(reader, query, texts);
  if (!filter.is_prefilter()) return filter;
  SpanFilter candidates = filter;
  candidates.conditions_ = filter.except(optional).conditions_;
  KeyedSpans keyed;
  Slices slices(reader, candidates, query.window, Slices::kForWholeTraces);
  while (const std::optional<Slice> slice = slices.next()) {
    filter.selector_->each_trace(reader, all_of({slice->condition(), candidates.condition()}), adding_to(keyed));
  }
  filter.conditions_.push_back({kOfTraceQl, SpanExpression::of_columns(keyed.condition(), {"span_ids"})});
  filter.selector_.reset();
  return filter;
}

SpanFilter SpanFilter::plan_lazily(store::Reader& reader, const SpanQuery& query,
                                   const std::vector<query::Field>& texts) {
  note_unconverted(reader, query.window);
  const auto [search, rest] = split_search(query);
  SpanFilter filter;
  if (search != nullptr) filter.selector_ = std::make_shared<const Selector>(reader, *search);
  filter.fields_ = std::make_shared<const SpanFields>(reader, query.window, rest.filter, texts);
  for (const query::Predicate& conjunct : conjuncts_of(rest.filter)) {
    filter.conditions_.push_back({is_from_traceql(conjunct) ? kOfTraceQl : fields_of(conjunct),
                                  plan_condition(reader, query.window, *filter.fields_, conjunct)});
  }

  const query::Field trace_id{"trace_id"};
  const std::vector<TraceId> named = traces_named_by(query);
  filter.names_traces_ = !named.empty() && reader.uses_rollups();
  if (filter.names_traces_)
    filter.conditions_.push_back(
        {{trace_id}, SpanExpression::of_columns(spans_of(locate(reader, named)), {trace_id.name})});
  return filter;
}

Sql SpanFilter::within(store::Reader& reader, const Sql& where) const {
  Sql matches = all_of({where, condition()});
  if (!is_prefilter()) return matches;
  KeyedSpans keyed;
  selector_->each_trace(reader, matches, adding_to(keyed));
  return keyed.condition();
}

Sql SpanFilter::among(store::Reader& reader, std::span<const Placement> traces, const Sql& where) const {
  Sql matches = all_of({where, condition()});
  if (!is_prefilter()) return matches;
  KeyedSpans keyed;
  selector_->each_trace(reader, traces, matches, adding_to(keyed));
  return keyed.condition();
}

Duration SpanFilter::shortest_trace() const { return is_prefilter() ? selector_->shortest_trace() : Duration::zero(); }

SpanExpression SpanFilter::expression() const {
  std::vector<SpanExpression> all;
  std::ranges::transform(conditions_, std::back_inserter(all), &Condition::expression);
  return SpanExpression::all_of(all);
}

Sql SpanFilter::settings() const { return names_traces_ ? sql(kPointRead) : Sql(); }

SpanFilter SpanFilter::on(const query::Field& field) const {
  return part([&](const Condition& condition) { return condition.fields == std::set{field}; });
}

SpanFilter SpanFilter::except(const std::set<query::Field>& fields) const {
  return part([&](const Condition& condition) {
    return condition.fields.size() != 1 || !fields.contains(*condition.fields.begin());
  });
}

SpanFilter SpanFilter::in_rollups() const {
  return part([](const Condition& condition) { return finest_step({.filter = condition.expression}).has_value(); });
}

SpanFilter SpanFilter::part(const std::function<bool(const Condition&)>& is_wanted) const {
  SpanFilter part;
  part.fields_ = fields_;
  std::ranges::copy_if(conditions_, std::back_inserter(part.conditions_), is_wanted);
  return part;
}

std::vector<TraceId> traces_named_by(const SpanQuery& query) {
  std::vector<TraceId> named;
  for (const query::Operand& id : required_values(query.filter, {"trace_id"})) named.push_back(std::get<TraceId>(id));
  return named;
}

std::pair<const traceql::Stage*, SpanQuery> split_search(const SpanQuery& query) {
  const traceql::Stage* search = nullptr;
  query::All rest;
  for (query::Predicate& conjunct : conjuncts_of(query.filter)) {
    if (const auto* selected = std::get_if<query::Selected>(&conjunct.node)) {
      search = selected->search.get();
    } else {
      rest.parts.push_back(std::move(conjunct));
    }
  }
  return {search, {query.window, {std::move(rest)}}};
}

std::pair<Duration, SpanQuery> split_trace_floor(const SpanQuery& query) {
  Duration floor{};
  query::All rest;
  for (query::Predicate& conjunct : conjuncts_of(query.filter)) {
    if (const std::optional<Duration> own = trace_floor_of(conjunct)) {
      floor = std::max(floor, *own);
    } else {
      rest.parts.push_back(std::move(conjunct));
    }
  }
  return {floor, {query.window, {std::move(rest)}}};
}

// A span may lie in any day from that of its start on.
void note_unconverted(store::Reader& reader, Window window) {
  const std::vector<store::Day>& days = reader.unconverted_days();
  reader.lack({std::ranges::lower_bound(days, store::day_of(window.from)), days.end()});
}

}  // namespace spanfold::traces
