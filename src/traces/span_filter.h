#pragma once

#include <functional>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "store/reader.h"
#include "traces/layout/span_fields.h"
#include "traces/layout/trace_summary.h"
#include "traces/span_query.h"

namespace spanfold::traces {

class Selector;

// The plan for a query's predicate: the conditions that must all hold, each with the fields that it looks at.
class SpanFilter {
 public:
  // Asks the store what the conditions can do without. `texts` are the fields that `text` will be asked for, and
  // `optional` those that `except` will be.
  static SpanFilter plan(store::Reader& reader, const SpanQuery& query, const std::vector<query::Field>& texts = {},
                         const std::set<query::Field>& optional = {});

  // For a caller that may not need the whole window. Where a search takes whole traces, the filter is only a bound: it
  // lets more spans through, until `within` or `among` make it exact.
  static SpanFilter plan_lazily(store::Reader& reader, const SpanQuery& query,
                                const std::vector<query::Field>& texts = {});

  bool is_prefilter() const { return selector_ != nullptr; }
  // The exact condition for the matching spans that meet `where`.
  Sql within(store::Reader& reader, const Sql& where) const;
  // The same for the spans of some traces.
  Sql among(store::Reader& reader, std::span<const Placement> traces, const Sql& where) const;
  // No shorter trace has a match.
  Duration shortest_trace() const;

  bool empty() const { return conditions_.empty() && !is_prefilter(); }
  SpanExpression expression() const;
  // For raw rows.
  Sql condition() const { return expression().raw; }
  SpanExpression text(const query::Field& field) const { return fields_->text(field); }

  SpanExpression typed(const query::Field& field) const { return fields_->typed(field); }
  // Whether it lets only a few named traces through, whose ticks it knows.
  bool names_traces() const { return names_traces_; }
  // The SETTINGS clause, if any, that suits a statement which reads the matching spans.
  Sql settings() const;

  // The conditions that look at this field and no other.
  SpanFilter on(const query::Field& field) const;
  // All but those that are `on` one of the fields.
  SpanFilter except(const std::set<query::Field>& fields) const;
  // Those that the rollups can decide alone.
  SpanFilter in_rollups() const;

 private:
  struct Condition {
    std::set<query::Field> fields;
    SpanExpression expression;
  };

  SpanFilter part(const std::function<bool(const Condition&)>& is_wanted) const;

  std::shared_ptr<const SpanFields> fields_;
  std::vector<Condition> conditions_;
  std::shared_ptr<const Selector> selector_;
  bool names_traces_ = false;
};

// The traces of which a query wants one, if it says so plainly.
std::vector<TraceId> traces_named_by(const SpanQuery& query);

// The search that a query leaves to whole traces, if any, and the query without it.
std::pair<const traceql::Stage*, SpanQuery> split_search(const SpanQuery& query);

// How long a query wants whole traces to last, and the query without that.
std::pair<Duration, SpanQuery> split_trace_floor(const SpanQuery& query);

// Notes in the reader's `meta` which days that the window needs still await their conversion.
void note_unconverted(store::Reader& reader, Window window);

}  // namespace spanfold::traces
