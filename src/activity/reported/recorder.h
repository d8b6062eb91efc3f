#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "activity/layout/rows.h"
#include "activity/layout/state.h"
#include "activity/reports/directory.h"
#include "base/hash.h"

namespace spanfold::activity {

// The same fields always give the same id, which makes a report safe to repeat.
template <typename... Fields>
int64_t own_id(const Fields&... fields) {
  return kFirstOwnId + static_cast<int64_t>(hash_fields(fields...) % kFirstOwnId);
}

// Turns one report, which knows things by their names, into rows of GitLab's tables.
class Recorder {
 public:
  using Value = std::variant<int64_t, std::string_view, Timestamp>;
  using Fields = std::initializer_list<std::pair<std::string_view, Value>>;

  Recorder(store::Store& store, const Tenant& tenant) : access_(store, tenant), directory_(access_.reader()) {}

  bool is_synced() { return access_.state().is_synced(); }

  // These give an id, and make what is unknown: a project and its groups as private.
  int64_t project(std::string_view path);
  int64_t environment(int64_t project, std::string_view name, std::optional<int16_t> tier);

  // The columns that aren't named are NULL.
  void put(std::string_view table, Fields fields, bool deleted = false);

  // A table's stored rows that meet a condition, for a statement of `reader`.
  Sql rows(std::string_view table, const Sql& condition);
  store::Reader& reader() { return access_.reader(); }

  // With `as_of`, the rows give way to those of a report about a later time, whichever comes first.
  void commit(std::optional<Timestamp> as_of = std::nullopt);

 private:
  WriteAccess access_;
  Directory directory_;
  std::map<const Table*, Rows> rows_;
};

}  // namespace spanfold::activity
