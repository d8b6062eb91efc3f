#pragma once

#include "engine/sql.h"
#include "errors/grouping/fingerprint.h"
#include "query/filters.h"
#include "query/render.h"
#include "store/reader.h"

namespace spanfold::errors {

// Every key that error events can be filtered by.
query::Vocabulary error_keys();

query::Column event_column(const query::Field& field);

// The plan for the events that a question is about: those in a window that pass a filter.
class Search {
 public:
  // Looks up the groups that tests of `state` stand for.
  static Search plan(store::Reader& reader, Window window, const query::Predicate& filter = {});

  Window window() const { return window_; }
  // Whether the filter looks only at columns of the daily rollup.
  bool fits_rollup() const { return fits_rollup_; }
  const Sql& filter() const { return filter_; }
  // What follows FROM, for those of the events that also meet `condition`.
  Sql from(const store::Reader& reader, const Sql& condition = sql("true")) const;

 private:
  Window window_;
  bool fits_rollup_ = true;
  Sql filter_;
};

}  // namespace spanfold::errors
