#pragma once

#include <optional>
#include <span>

#include "engine/engine.h"
#include "engine/remote/layout.h"

// Keeps reads away from a replica that lacks acknowledged rows. ClickHouse's own check of a replica's delay looks only
// at a replicated table that a query names itself, and most of ours go through views.
namespace spanfold::engine {

enum class ReplicaState { kWhole, kBehind, kDown };

// An acknowledged insert is on every replica. So one is behind only when it is new, or has lost a part: until it has
// compared itself with Keeper it is read-only, and then it queues a fetch without a source for each part that it lacks.
ReplicaState state_of_replica(Engine& node);

struct ReplicaReport {
  Place place;
  ReplicaState state;
};

// The number of the replica that reads should use in every shard, or nothing when any that answers will do.
// Throws kUnavailable when each number has a replica that isn't whole, and one of those would answer.
std::optional<uint32_t> choose_replica(std::span<const ReplicaReport> reports);

}  // namespace spanfold::engine
