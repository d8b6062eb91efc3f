#pragma once

#include <map>
#include <optional>

#include "base/error.h"
#include "base/time.h"
#include "engine/engine.h"
#include "store/table.h"

// How long a store keeps its days. The store remembers it, so that no start, and no other server, drops days by
// mistake.
namespace spanfold::store {

inline constexpr Duration kDefaultRetention = std::chrono::days(30);

// Those that are set apart from the spans'.
using RetentionOverrides = std::map<RetentionClass, Duration>;

inline Duration age_of(RetentionClass kind, Duration usual, const RetentionOverrides& own) {
  return own.contains(kind) ? own.at(kind) : usual;
}

struct RetentionRequest {
  std::optional<Duration> age;  // Without one, the store's own.
  bool drop_older = false;      // The age may be so short that stored days go at once.
  RetentionOverrides own;
};

// What to keep spans for. A store that remembers nothing keeps all that it holds. This changes nothing, and works
// before the migrations. Throws WrongCall.
Duration choose_retention(engine::Engine& engine, const RetentionRequest& request, Timestamp time = now());

std::optional<Duration> read_retention(engine::Engine& engine, RetentionClass kind = RetentionClass::kSpans);
RetentionOverrides read_retention_overrides(engine::Engine& engine);
void write_retention(engine::Engine& engine, Duration age, RetentionClass kind = RetentionClass::kSpans);

// `30 minutes`, `90 days`: in words, since `m` is easily taken for months.
std::string describe_retention(Duration age);

}  // namespace spanfold::store
