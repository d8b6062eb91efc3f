#include "traces/layout/span_fields.h"

#include <algorithm>

#include "query/render.h"
#include "store/tables.h"

namespace spanfold::traces {
namespace {

// A span's day is never before that of its start.
Sql from_shapes(const store::Reader& reader, Window window) {
  return reader.from(store::kSpanShapes, sql("day >= toDate({})", store::day_of(window.from)));
}

using Place = query::Field::Place;

bool is_in_shapes(const query::Field& field) { return field.is_attribute && field.place < Place::kScope; }

query::Column event_attribute(const std::string& key) {
  return query::json_attribute_column(sql("event, 'attributes'"), key);
}

// The types and messages of what a span threw.
Sql exceptions_text() {
  return sql(
      "if(extras = '', '', arrayStringConcat(arrayMap(event -> concat({}, ' ', {}), JSONExtractArrayRaw(extras, "
      "'events')), ' '))",
      event_attribute("exception.type").value, event_attribute("exception.message").value);
}

// Takes a field that is not in shapes.
query::Column column_of(const query::Field& field) {
  if (field.is_attribute) return query::json_attribute_column(sql("scope, 'attributes'"), field.name);
  const std::string& name = field.name;
  if (name == "exceptions") return {exceptions_text()};
  const Sql column = Sql::name(name);
  if (name.starts_with("scope_")) return {sql("JSONExtractString(scope, {})", name.substr(name.find('_') + 1))};
  if (name.ends_with("_id")) return {column, sql("lower(hex(reverse(reinterpretAsFixedString({}))))", column)};
  const bool is_text =
      name != "kind" && name != "status" && name != "error" && name != "root" && name != "entry" && name != "duration";
  return {column, is_text ? column : sql("toString({})", column)};
}

// The column of the raw rows that such a field is read from.
std::string stored_in(const query::Field& field) {
  if (field.place == Place::kEvent || field == query::Field{"exceptions"}) return "extras";
  return field.is_attribute ? "scope" : field.name;
}

// Most spans have no events, and taking those apart is expensive.
Sql test_events(const query::Test& test) {
  std::vector passes{query::render(test, event_attribute(test.field.name))};
  if (test.field.name == "event")
    passes.push_back(query::render(test, query::Column{sql("JSONExtractString(event, 'name')")}));
  return sql("(extras != '' AND arrayExists(event -> {}, JSONExtractArrayRaw(extras, 'events')))", any_of(passes));
}

Sql typed_text(const query::Column& column) { return sql("concat({}, {})", *column.type, column.value); }

}  // namespace

SpanFields::SpanFields(store::Reader& reader, Window window, const query::Predicate& predicate,
                       const std::vector<query::Field>& texts)
    : shapes_(from_shapes(reader, window)), tests_(tests_of(predicate)) {
  std::erase_if(tests_, [](const query::Test& test) { return !is_in_shapes(test.field); });
  matches_.resize(tests_.size());

  std::vector<std::pair<Sql, Ids*>> wanted;
  const auto want = [&](const query::Field& field, const Sql& condition, Ids& of_spans, Ids* of_resources) {
    if (field.place != Place::kResource) wanted.emplace_back(sql("NOT is_resource AND ({})", condition), &of_spans);
    if (field.place != Place::kOwn && of_resources != nullptr)
      wanted.emplace_back(sql("is_resource AND ({})", condition), of_resources);
  };
  for (size_t i = 0; i < tests_.size(); ++i) {
    const query::Field& field = tests_[i].field;
    keys_.try_emplace(field);
    want(field, query::render(tests_[i], query::own_attribute_column(field.name)), matches_[i].spans,
         &matches_[i].resources);
  }
  for (const query::Field& field : texts) {
    if (is_in_shapes(field)) keys_.try_emplace(field);
  }
  for (auto& [field, key] : keys_) {
    want(field, sql("mapContains(attributes, {})", field.name), key.spans_with, &key.resources_with);
    want(field, sql("is_open OR mapContains(own_keys, {})", field.name), key.spans_leaving, &key.resources_leaving);
    want(field, sql("is_open OR own_keys[{}] = 'a'", field.name), key.spans_leaving_arrays, nullptr);
  }
  if (!wanted.empty()) find_shapes(reader, wanted);

  const std::vector<query::Test> negated = negated_tests_of(predicate);
  for (size_t i = 0; i < tests_.size(); ++i) {
    if (std::ranges::count(negated, tests_[i]) > 0) keep_current(tests_[i], matches_[i]);
  }
}

// A list lacks the shapes that arrive after it. Their spans then fail the test, as if they came a moment later, but
// they would pass its negation. So each statement asks for itself.
void SpanFields::keep_current(const query::Test& test, Matches& matches) const {
  const Key& key = keys_.at(test.field);
  const Sql ids =
      sql("(SELECT id FROM {})", shapes_where(query::render(test, query::own_attribute_column(test.field.name))));
  const bool is_of_resources = key.resources_with || key.resources_leaving || test.field.place == Place::kResource;
  if (is_of_resources) matches.resources = ids;
  if (key.spans_with || key.spans_leaving || !is_of_resources) matches.spans = ids;
}

Sql SpanFields::shapes_where(const Sql& condition) const { return sql("{} AND {}", shapes_, condition); }

// A short list of ids is quicker to use than a subquery. A long one would not fit in a statement.
void SpanFields::find_shapes(store::Reader& reader, const std::vector<std::pair<Sql, Ids*>>& wanted) const {
  const size_t longest_list = std::min<size_t>(3'000, 100'000 / wanted.size());
  std::vector<Sql> lists;
  lists.reserve(wanted.size());
  for (const auto& [condition, ids] : wanted)
    lists.push_back(sql("groupUniqArrayIf({})(id, {})", Sql::number(longest_list + 1), condition));
  reader.select(sql("SELECT [{}] FROM {}", join(lists, ", "), shapes_),
                [&](const std::vector<std::vector<std::string_view>>& found) {
                  for (size_t i = 0; i < wanted.size(); ++i) {
                    if (found[i].empty()) continue;
                    *wanted[i].second = found[i].size() <= longest_list
                                            ? Sql::value(found[i])
                                            : sql("(SELECT id FROM {})", shapes_where(wanted[i].first));
                  }
                });
}

const SpanFields::Matches& SpanFields::matches_of(const query::Test& test) const {
  return matches_.at(static_cast<size_t>(std::ranges::find(tests_, test) - tests_.begin()));
}

Sql SpanFields::render(const query::Test& test, bool is_raw) const {
  const std::string& name = test.field.name;
  if (test.field.place == Place::kEvent) return test_events(test);
  if (!is_in_shapes(test.field)) return query::render(test, column_of(test.field));
  const Key& key = keys_.at(test.field);
  const Matches& matches = matches_of(test);

  std::vector<Sql> in_span;
  std::vector<Sql> in_resource;
  std::vector<Sql> is_not_in_span;
  if (matches.spans) in_span.push_back(sql("shape IN {}", *matches.spans));
  if (matches.resources) in_resource.push_back(sql("resource_id IN {}", *matches.resources));
  if (key.spans_with) is_not_in_span.push_back(sql("shape NOT IN {}", *key.spans_with));
  if (is_raw && key.spans_leaving) {
    query::Column own = query::own_attribute_column(name);
    own.may_be_array = key.spans_leaving_arrays.has_value();
    in_span.push_back(query::render(test, own));
    is_not_in_span.push_back(sql("NOT {}", *own.is_present));
  }
  if (is_raw && key.resources_leaving)
    in_resource.push_back(query::render(test, query::resource_attribute_column(name)));

  if (!in_resource.empty()) in_span.push_back(all_of({any_of(in_resource), all_of(is_not_in_span)}));
  return any_of(in_span);
}

Sql SpanFields::render_value(const query::Field& field, bool is_typed, bool is_raw) const {
  const std::string& name = field.name;
  const Key& key = keys_.at(field);
  const auto shown = [&](const query::Column& column) { return is_typed ? typed_text(column) : column.value; };
  std::vector<Sql> cases;
  const auto add_own = [&](const query::Column& own) {
    cases.push_back(sql("{}, toString({})", *own.is_present, shown(own)));
  };
  const auto add_shared = [&](const Sql& column, const Sql& ids) {
    const Sql values =
        sql("(SELECT (groupArray(id), groupArray(value)) FROM (SELECT DISTINCT id, {} AS value FROM {}))",
            shown(query::own_attribute_column(name)), shapes_where(sql("mapContains(attributes, {})", name)));
    cases.push_back(
        sql("{0} IN {1}, toString(transform({0}, tupleElement(assumeNotNull({2}), 1), tupleElement(assumeNotNull({2}), "
            "2), ''))",
            column, ids, values));
  };
  if (is_raw && key.spans_leaving) add_own(query::own_attribute_column(name));
  if (key.spans_with) add_shared(sql("shape"), *key.spans_with);
  if (is_raw && key.resources_leaving) add_own(query::resource_attribute_column(name));
  if (key.resources_with) add_shared(sql("resource_id"), *key.resources_with);
  if (is_typed) return cases.empty() ? sql("''") : sql("multiIf({}, '')", join(cases, ", "));
  return sql("CAST({} AS Nullable(String))", cases.empty() ? sql("NULL") : sql("multiIf({}, NULL)", join(cases, ", ")));
}

void SpanFields::add_needs(const Key& key, bool reads_spans, bool reads_resources, SpanExpression& expression) {
  if (key.spans_leaving) expression.raw_only.push_back(sql("shape IN {}", *key.spans_leaving));
  if (key.resources_leaving) expression.raw_only.push_back(sql("resource_id IN {}", *key.resources_leaving));
  if (reads_spans || key.spans_leaving || (reads_resources && key.spans_with)) expression.columns.insert("shape");
  if (reads_resources || key.resources_leaving) expression.columns.insert("resource_id");
}

SpanExpression SpanFields::condition(const query::Predicate& predicate) const {
  const auto rendered = [&](bool is_raw) {
    return query::render(predicate, [&](const query::Test& test) { return render(test, is_raw); });
  };
  SpanExpression expression{rendered(true), rendered(false)};
  for (const query::Test& test : tests_of(predicate)) {
    if (is_in_shapes(test.field)) {
      add_needs(keys_.at(test.field), matches_of(test).spans.has_value(), matches_of(test).resources.has_value(),
                expression);
    } else {
      expression.columns.insert(stored_in(test.field));
    }
  }
  return expression;
}

SpanExpression SpanFields::text(const query::Field& field) const {
  if (is_in_shapes(field)) return value_of(field, /*is_typed=*/false);
  return SpanExpression::of_columns(sql("CAST(nullIf({}, '') AS Nullable(String))", column_of(field).as_text()),
                                    {field.name});
}

SpanExpression SpanFields::typed(const query::Field& field) const {
  if (is_in_shapes(field)) return value_of(field, /*is_typed=*/true);
  if (field.is_attribute) return SpanExpression::of_columns(typed_text(column_of(field)), {"scope"});
  const std::string_view letter = field.name == "duration"                         ? "D"
                                  : field.name == "kind" || field.name == "status" ? "K"
                                                                                   : "s";
  return SpanExpression::of_columns(sql("concat({}, {})", letter, column_of(field).as_text()), {field.name});
}

SpanExpression SpanFields::value_of(const query::Field& field, bool is_typed) const {
  const Key& key = keys_.at(field);
  SpanExpression expression{render_value(field, is_typed, true), render_value(field, is_typed, false)};
  add_needs(key, key.spans_with.has_value(), key.resources_with.has_value(), expression);
  return expression;
}

Sql shape_keys(const store::Reader& reader, Window window) {
  return sql("(SELECT id, CAST(mapKeys(attributes) AS Array(String)) AS keys FROM {})", from_shapes(reader, window));
}

}  // namespace spanfold::traces
