#pragma once

#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "store/catalog.h"

namespace spanfold::store {

// A rollup as a shard has it.
struct Projection {
  std::string name;
  bool aggregates = false;  // Otherwise it holds the rows themselves, in another order.
};

std::vector<Projection> list_rollups(const Partition& partition);

// The parts in which a rollup is not what their raw rows give. It leaves out those that lack it or have it broken.
// The partitions are of one table and one node. Parts never change, so the answer is exact while inserts and merges go
// on.
std::vector<std::string> differing_parts(std::span<const Partition> partitions, const Projection& rollup,
                                         const std::stop_token& cancel);

}  // namespace spanfold::store
