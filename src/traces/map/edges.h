#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "model/distribution.h"
#include "store/reader.h"

namespace spanfold::traces {

// How far from a span's start its parent's, or a linked span's, may be.
inline constexpr std::chrono::hours kEdgeReach(1);

// The shortest stretch of time whose edges are kept.
inline constexpr std::chrono::minutes kEdgeStep(5);

struct Edge {
  enum class Kind { kCall, kMessage, kDatabase };

  std::string from;
  std::string to;
  Kind kind = Kind::kCall;
  std::string env;  // Of the spans that it counts.
  Timestamp step;   // The start of the kEdgeStep in which they start.

  auto operator<=>(const Edge&) const = default;
};

inline constexpr auto kEdgeKindNames = std::to_array<std::string_view>({"call", "message", "database"});

struct Traffic {
  uint64_t errors = 0;
  Distribution nanos;

  void add(const Traffic& other);
};

using Edges = std::map<Edge, Traffic>;

// Adds the spans that start in a window, from raw rows and in bounded memory. docs/causes.md defines the kinds.
void add_edges(store::Reader& reader, Window window, Edges& edges);

// Adds up the edges of all steps and of some envs, or of all if none is named.
Edges across_envs(const Edges& edges, std::span<const std::string> envs);

}  // namespace spanfold::traces
