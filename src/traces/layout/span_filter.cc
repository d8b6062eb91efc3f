#include "traces/layout/span_filter.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "query/render.h"
#include "traces/layout/span_table.h"
#include "traces/layout/trace_summary.h"

namespace spanfold::traces {
namespace {

// An attribute that no resource has is read from the span alone, which lets the index on values serve.
std::map<query::Field, query::Column> choose_columns(store::Reader& reader, const SpanQuery& query) {
  std::map<query::Field, query::Column> columns;
  for (const query::Field& field : fields_of(query.filter)) {
    const bool is_own =
        field.is_attribute && reader.uses_rollups() && !is_in_resources(reader, query.window, field.name);
    columns.emplace(field, is_own ? query::own_attribute_column(field.name) : span_column(field));
  }
  return columns;
}

}  // namespace

SpanFilter SpanFilter::plan(store::Reader& reader, const SpanQuery& query) {
  const std::map<query::Field, query::Column> columns = choose_columns(reader, query);
  SpanFilter filter;
  for (const query::Predicate& conjunct : conjuncts_of(query.filter)) {
    filter.conditions_.push_back(
        {fields_of(conjunct), render(conjunct, [&](const query::Field& field) { return columns.at(field); })});
  }

  const query::Field trace_id{"trace_id"};
  std::vector<TraceId> named;
  for (const query::Operand& id : required_values(query.filter, trace_id)) named.push_back(std::get<TraceId>(id));
  filter.names_traces_ = !named.empty() && reader.uses_rollups();
  if (filter.names_traces_) filter.conditions_.push_back({{trace_id}, spans_of(locate(reader, named))});
  return filter;
}

Sql SpanFilter::condition() const {
  std::vector<Sql> all;
  std::ranges::transform(conditions_, std::back_inserter(all), &Condition::sql);
  return all_of(all);
}

store::Needs SpanFilter::needs() const {
  store::Needs needs;
  for (const Condition& condition : conditions_) {
    for (const query::Field& field : condition.fields)
      needs.columns.insert(field.is_attribute ? "attributes" : field.name);
  }
  return needs;
}

Sql SpanFilter::settings() const { return names_traces_ ? sql(kPointRead) : Sql(); }

SpanFilter SpanFilter::on(std::string_view key) const {
  return part(
      [&](const Condition& condition) { return condition.fields == std::set<query::Field>{{std::string(key)}}; });
}

SpanFilter SpanFilter::except(Keys keys) const {
  return part([&](const Condition& condition) { return condition.fields.size() != 1 || !condition.is_within(keys); });
}

SpanFilter SpanFilter::within(Keys keys) const {
  return part([&](const Condition& condition) { return condition.is_within(keys); });
}

bool SpanFilter::Condition::is_within(Keys keys) const {
  return std::ranges::all_of(fields, [&](const query::Field& field) {
    return !field.is_attribute && std::ranges::find(keys, field.name) != keys.end();
  });
}

SpanFilter SpanFilter::part(const std::function<bool(const Condition&)>& is_wanted) const {
  SpanFilter part;
  std::ranges::copy_if(conditions_, std::back_inserter(part.conditions_), is_wanted);
  return part;
}

}  // namespace spanfold::traces
