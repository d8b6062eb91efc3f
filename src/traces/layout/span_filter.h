#pragma once

#include <functional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "engine/sql.h"
#include "store/reader.h"
#include "store/rollups/tiers.h"
#include "traces/span_query.h"

namespace spanfold::traces {

// The plan for a query's predicate: the conditions that must all hold, each with the fields that it looks at.
class SpanFilter {
 public:
  using Keys = std::span<const std::string_view>;

  // Asks the store what the conditions can do without.
  static SpanFilter plan(store::Reader& reader, const SpanQuery& query);

  bool empty() const { return conditions_.empty(); }
  Sql condition() const;
  // What a rollup must have to apply it.
  store::Needs needs() const;

  // Whether it lets only a few named traces through, whose ticks it knows.
  bool names_traces() const { return names_traces_; }
  // The SETTINGS clause, if any, that suits a statement which reads the matching spans.
  Sql settings() const;

  // The conditions that look at this key and no other.
  SpanFilter on(std::string_view key) const;
  // All but those that are `on` one of the keys.
  SpanFilter except(Keys keys) const;
  // Those that look at nothing but these keys.
  SpanFilter within(Keys keys) const;

 private:
  struct Condition {
    std::set<query::Field> fields;
    Sql sql;

    bool is_within(Keys keys) const;
  };

  SpanFilter part(const std::function<bool(const Condition&)>& is_wanted) const;

  std::vector<Condition> conditions_;
  bool names_traces_ = false;
};

}  // namespace spanfold::traces
