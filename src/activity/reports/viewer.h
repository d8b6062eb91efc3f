#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "store/reader.h"

namespace spanfold::activity {

// GitLab's access levels, as far as they matter here.
enum class Access : int16_t { kVisitor = 0, kGuest = 10, kPlanner = 15, kReporter = 20 };

// The parts of a project that can be closed one by one, in the order of the columns of `project_features`.
// The statements of view.cc use these numbers.
enum class Feature { kRepository = 0, kIssues = 1, kMergeRequests = 2, kWiki = 3, kSnippets = 4, kEnvironments = 5 };
inline constexpr int kFeatureCount = 6;

// One person's rights, as GitLab's policies decide them. `visibility` is a project's or a group's level.
class Viewer {
 public:
  // 0 is anyone who hasn't signed in. A deleted or blocked user has no more rights than that.
  Viewer(store::Reader& reader, int64_t user);

  // 0 without rights of their own.
  int64_t id() const { return id_; }
  // Empty for an id that no user has had.
  const std::string& name() const { return name_; }

  bool is_open_to(int16_t visibility) const { return visibility >= lowest_visibility_; }
  bool has(Access access, int64_t project) const;
  std::vector<int64_t> projects_with(Access access) const;
  // Within a project that they may see.
  bool may_use(Feature feature, int64_t project, int16_t visibility) const;

 private:
  int64_t id_;
  std::string name_;
  int16_t lowest_visibility_;
  std::map<int64_t, int16_t> access_;  // By project, as is the next.
  std::map<int64_t, std::array<int16_t, kFeatureCount>> levels_;
};

}  // namespace spanfold::activity
