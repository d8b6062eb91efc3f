#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/sql.h"
#include "errors/grouping/fingerprint.h"
#include "store/reader.h"

namespace spanfold::errors {

// How a question sees stored events as groups: which of them count, and which groups people have merged.
// Its SQL suits the table of events and both its rollups.
class GroupView {
 public:
  explicit GroupView(store::Reader& reader, bool with_echoes = false);

  // The condition for the events that count.
  Sql counted() const;
  // An event's group.
  Sql group() const;
  // The condition for the events of some groups.
  Sql members_of(std::span<const Fingerprint> groups) const;

  Fingerprint group_of(Fingerprint stored) const { return into_.contains(stored) ? into_.at(stored) : stored; }
  std::vector<Fingerprint> merged_into(Fingerprint group) const;

 private:
  bool with_echoes_;
  std::map<Fingerprint, Fingerprint> into_;  // The last of a chain of merges.
};

// From now on, and for their past too, the events of `group` are those of `into`. Throws kInvalid and kNotFound.
void merge_groups(store::Store& store, const Tenant& tenant, Fingerprint group, Fingerprint into);
// Throws kNotFound unless the group is merged into another.
void undo_merge(store::Store& store, const Tenant& tenant, Fingerprint group);

}  // namespace spanfold::errors
