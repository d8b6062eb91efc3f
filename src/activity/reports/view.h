#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "activity/layout/state.h"
#include "activity/reports/directory.h"
#include "activity/reports/viewer.h"
#include "store/reader.h"

namespace spanfold::activity {

// What a query is about, each as an id or a full path. With neither, everything.
struct Subject {
  std::optional<std::string> group;
  std::optional<std::string> project;
};

// The part of a Subject that the viewer may see.
struct Scope {
  bool everything = false;        // Also rows whose project or group isn't in the store.
  std::vector<int64_t> projects;  // Ascending.
  std::vector<int64_t> groups;    // For rows that have no project.
  std::vector<int64_t> closed;    // `8 * project + Feature`, for each that the viewer may not use.
};

// A tenant's activity as one person may see it now. Not thread-safe.
class View {
 public:
  // `viewer` is a user's id or name, or `anonymous`. Without one, this is the operator's view.
  View(store::Reader& reader, const std::optional<std::string>& viewer);

  bool is_operator() const { return !viewer_; }
  bool is_anonymous() const { return viewer_ && viewer_->id() == 0; }
  const std::optional<Viewer>& viewer() const { return viewer_; }
  const State& state() const { return state_; }
  const Directory& directory();

  // For the operator an unknown group or project is kNotFound. For a viewer it is empty, as a hidden one is.
  Scope resolve(const Subject& subject, Access needed = Access::kVisitor);
  // An id stands for itself. An unknown username is kNotFound.
  int64_t resolve_user(std::string_view reference);
  // Those whose calendar and feed the viewer may see.
  std::vector<int64_t> with_open_profile(std::vector<int64_t> users);
  std::map<int64_t, std::string> usernames(const std::vector<int64_t>& users);

  // Reader::select within `scope`. In the text, `@NAME` stands for a table's current rows or for a rule of view.cc.
  // `@events(CONDITION)` reads the table without a subquery, and `@event_versions(CONDITION)` does so without FINAL.
  template <typename Visit>
  void select(const Scope& scope, std::string_view text, engine::Params params, Visit&& visit) {
    const Sql expanded = expand(text, scope);
    params.adopt(expanded.params(), expanded.text());
    reader_.select(Sql(expanded.text(), bind(std::move(params), scope, expanded.text())), visit);
  }

 private:
  bool may_read(int64_t id, const Node& project, Access needed) const;
  void add_closed_features(Scope& scope, int64_t id, const Node& project) const;
  Sql definition(std::string_view name, const Scope& scope) const;
  Sql expand(std::string_view text, const Scope& scope) const;
  engine::Params bind(engine::Params params, const Scope& scope, std::string_view text) const;

  store::Reader& reader_;
  State state_;
  std::vector<int64_t> unpurged_users_;
  std::optional<Viewer> viewer_;
  std::optional<Directory> directory_;
};

}  // namespace spanfold::activity
