#pragma once

#include "engine/sql.h"
#include "errors/search/group_view.h"
#include "query/filters.h"
#include "query/render.h"
#include "store/reader.h"

namespace spanfold::errors {

// Every key that error events can be filtered by.
query::Vocabulary error_keys();

// Whether it is a key of groups, and not of their events.
bool is_of_group(const query::Field& field);
// Throws kInvalid for such a key.
query::Column event_column(const query::Field& field);

// The plan for the events that a question is about: those in a window that pass a filter.
class Search {
 public:
  // Looks up the groups that tests of a group's own keys stand for.
  static Search plan(store::Reader& reader, Window window, const query::Predicate& filter = {},
                     bool with_echoes = false);

  // The same groups, over all their events.
  Search unfiltered() const { return {view_, Window{}}; }
  const GroupView& view() const { return view_; }

  Window window() const { return window_; }
  // Whether the filter looks only at columns of the daily rollup.
  bool fits_rollup() const { return fits_rollup_; }
  const Sql& filter() const { return filter_; }
  // What follows FROM, for those of the events that also meet `condition`.
  Sql from(const store::Reader& reader, const Sql& condition = sql("true")) const;

 private:
  Search(GroupView view, Window window) : view_(std::move(view)), window_(window), filter_(view_.counted()) {}

  GroupView view_;
  Window window_;
  bool fits_rollup_ = true;
  Sql filter_;
};

}  // namespace spanfold::errors
