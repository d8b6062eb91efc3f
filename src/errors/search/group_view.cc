#include "errors/search/group_view.h"

#include <ranges>
#include <set>

#include "base/error.h"
#include "errors/search/history.h"
#include "store/records.h"
#include "store/store.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

constexpr size_t kMostMerges = 5'000;

}  // namespace

GroupView::GroupView(store::Reader& reader, bool with_echoes) : with_echoes_(with_echoes) {
  for (const auto& [key, body] : read_records(reader, store::kErrorMerges))
    into_[Fingerprint::from_hex(key).value()] = Fingerprint::from_hex(body.at("into").as_string()).value();
  for (auto& [group, into] : into_) {
    for (size_t steps = 0; into_.contains(into) && steps < kMostMerges; ++steps) into = into_.at(into);
  }
}

Sql GroupView::counted() const { return with_echoes_ ? sql("standing <= 'echo'") : sql("standing < 'echo'"); }

Sql GroupView::group() const {
  if (into_.empty()) return sql("fingerprint");
  return sql("transform(fingerprint, {}, {}, fingerprint)", into_ | std::views::keys, into_ | std::views::values);
}

Sql GroupView::members_of(std::span<const Fingerprint> groups) const {
  const std::set<Fingerprint> wanted(groups.begin(), groups.end());
  std::set<Fingerprint> members = wanted;
  for (const auto& [member, into] : into_)
    wanted.contains(into) ? void(members.insert(member)) : void(members.erase(member));
  return sql("fingerprint IN {}", members);
}

std::vector<Fingerprint> GroupView::merged_into(Fingerprint group) const {
  std::vector<Fingerprint> members;
  for (const auto& [member, into] : into_) {
    if (into == group) members.push_back(member);
  }
  return members;
}

void merge_groups(store::Store& store, const Tenant& tenant, Fingerprint group, Fingerprint into) {
  store::Lease turn(store.leases(), "merge groups");
  turn.hold(std::chrono::minutes(1));
  store::Reader reader(store, tenant);
  const GroupView view(reader, /*with_echoes=*/true);
  for (const Fingerprint each : {group, into}) require_group(reader, view, view.group_of(each));
  if (view.group_of(into) == group)
    fail(Fault::kInvalid, "{} is {} itself, or is merged into it", into.hex(), group.hex());
  if (view.group_of(group) == view.group_of(into)) return;
  if (view.group_of(group) != group)
    fail(Fault::kInvalid, "{} is merged into {}: undo that first", group.hex(), view.group_of(group).hex());
  if (read_records(reader, store::kErrorMerges).size() >= kMostMerges)
    fail(Fault::kInvalid, "a tenant has at most {} merges: undo some, or send a fingerprint with such errors",
         kMostMerges);
  write_record(store, tenant, store::kErrorMerges, {group.hex(), json::object{{"into", view.group_of(into).hex()}}});
}

void undo_merge(store::Store& store, const Tenant& tenant, Fingerprint group) {
  store::Reader reader(store, tenant);
  if (!find_record(reader, store::kErrorMerges, group.hex()))
    fail(Fault::kNotFound, "{} is not merged into another group", group.hex());
  write_record(store, tenant, store::kErrorMerges, {group.hex()});
}

}  // namespace spanfold::errors
