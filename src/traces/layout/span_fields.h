#pragma once

#include <map>
#include <vector>

#include "query/predicate.h"
#include "store/reader.h"
#include "traces/layout/span_table.h"

namespace spanfold::traces {

// Turns tests of a span's fields, and the fields' texts, into expressions.
//
// An attribute's value lies in the span, its shape, its resource's own part or its resource's shape, and the first of
// these counts. So each test is first put to the shapes. Only where one leaves the key to its spans must raw rows be
// looked at; for all others the ids decide, which the rollups have too.
class SpanFields {
 public:
  // For this predicate's tests and these texts alone.
  SpanFields(store::Reader& reader, Window window, const query::Predicate& predicate,
             const std::vector<query::Field>& texts = {});

  SpanExpression condition(const query::Predicate& predicate) const;
  // A Nullable(String), which is null where the span has no such field.
  SpanExpression text(const query::Field& field) const;
  // A text for traceql::Value::of_typed_text.
  SpanExpression typed(const query::Field& field) const;

 private:
  // Some of the shapes of the window's days: a list or a subquery. None is an empty set.
  using Ids = std::optional<Sql>;

  struct Key {
    Ids spans_with;     // Shapes that have it.
    Ids spans_leaving;  // Shapes that leave it to their spans.
    Ids spans_leaving_arrays;
    Ids resources_with;
    Ids resources_leaving;
  };

  struct Matches {
    Ids spans;
    Ids resources;
  };

  Sql shapes_where(const Sql& condition) const;
  void find_shapes(store::Reader& reader, const std::vector<std::pair<Sql, Ids*>>& wanted) const;
  void keep_current(const query::Test& test, Matches& matches) const;
  Sql render(const query::Test& test, bool is_raw) const;
  SpanExpression value_of(const query::Field& field, bool is_typed) const;
  Sql render_value(const query::Field& field, bool is_typed, bool is_raw) const;
  static void add_needs(const Key& key, bool reads_spans, bool reads_resources, SpanExpression& expression);
  const Matches& matches_of(const query::Test& test) const;

  Sql shapes_;  // What follows FROM.
  std::vector<query::Test> tests_;
  std::vector<Matches> matches_;  // For each of the tests.
  std::map<query::Field, Key> keys_;
};

// A subquery for the `id` and the `keys` of the shapes that a window's spans may have.
Sql shape_keys(const store::Reader& reader, Window window);

}  // namespace spanfold::traces
