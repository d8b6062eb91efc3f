#include "engine/remote/replica_choice.h"

#include <algorithm>

#include "base/error.h"
#include "engine/rows.h"

namespace spanfold::engine {

ReplicaState state_of_replica(Engine& node) {
  const Statement statement{.sql = R"(
      SELECT toUInt8(count() > 0 AND NOT max(is_readonly) AND NOT exists(
          SELECT 1 FROM system.replication_queue
          WHERE database = currentDatabase() AND type IN ('GET_PART', 'ATTACH_PART') AND source_replica = ''))
      FROM system.replicas WHERE database = currentDatabase())",
                            .workload = Workload::kControl};
  try {
    bool is_whole = false;
    RowReader().each(node.run(statement).bytes, [&](bool whole) { is_whole = whole; });
    return is_whole ? ReplicaState::kWhole : ReplicaState::kBehind;
  } catch (const Error& error) {
    // One that fails in another way, as without its database, might still answer a query.
    return dynamic_cast<const Unreachable*>(&error) != nullptr ? ReplicaState::kDown : ReplicaState::kBehind;
  }
}

std::optional<uint32_t> choose_replica(std::span<const ReplicaReport> reports) {
  const auto is_whole = [](const ReplicaReport& report) { return report.state == ReplicaState::kWhole; };
  if (std::ranges::all_of(reports, is_whole)) return std::nullopt;
  for (uint32_t number = 1; number <= reports.front().place.replicas; ++number) {
    const auto is_no_obstacle = [&](const auto& report) { return report.place.replica != number || is_whole(report); };
    if (std::ranges::all_of(reports, is_no_obstacle)) return number;
  }
  const auto behind = std::ranges::find(reports, ReplicaState::kBehind, &ReplicaReport::state);
  if (behind == reports.end()) return std::nullopt;
  fail(Fault::kUnavailable, "replica {} of shard {} has not caught up, or is cut off from Keeper: try again later",
       behind->place.replica, behind->place.shard);
}

}  // namespace spanfold::engine
