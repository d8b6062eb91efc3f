#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/remote/endpoint.h"

namespace spanfold::engine {

// A server's place in its cluster. Shards and replicas count from 1.
struct Place {
  uint32_t shard = 1;
  uint32_t replica = 1;
  uint32_t shards = 1;
  uint32_t replicas = 1;  // Of this shard.
  uint32_t weight = 1;
};

// Asks each server for its version and its place, in order. Refuses, with the cause, a server that is too old and a
// list that isn't exactly the cluster's nodes. Without a `cluster` there must be one server.
std::vector<Place> discover_places(std::span<Endpoint* const> endpoints, const std::string& cluster);

// Creates the database if need be and notes the layout in it. Refuses one that was made for another layout, whose
// rows would be looked for in the wrong places.
void claim_database(Endpoint& endpoint, const std::string& database, const std::string& layout);

}  // namespace spanfold::engine
