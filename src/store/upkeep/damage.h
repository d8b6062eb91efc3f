#pragma once

#include <stop_token>
#include <string_view>
#include <utility>
#include <vector>

#include "store/catalog.h"
#include "store/store.h"
#include "store/upkeep/finding.h"

// Files that fail their checksums: finding them, and taking them out of service.
namespace spanfold::store {

// Adds what is damaged in a `scope` of the partition, which is `PARTITION ID ...` or `PART ...`.
void check_files(const Partition& partition, std::string_view scope, const std::stop_token& cancel, Findings& findings);

void rebuild_rollups(const Partition& partition, const std::stop_token& cancel);

// Takes the parts whose rows were found damaged out of service, on the replica that they were found on.
void set_aside(const Partition& partition, const Findings& findings, const std::stop_token& cancel = {});
// The damaged parts whose rows the answers lack.
std::vector<std::pair<Day, Finding>> find_set_aside(engine::Engine& engine);

// The engine doesn't sync the rollups that an insert or a mutation writes, and at start it doesn't read their data.
// This checks those that a power cut could have caught, and rebuilds the damaged ones.
Findings repair_last_writes(Store& store, engine::Engine& node, const std::stop_token& cancel = {});

}  // namespace spanfold::store
