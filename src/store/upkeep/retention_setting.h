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
using OwnRetentions = std::map<Kept, Duration>;

inline Duration age_of(Kept kind, Duration usual, const OwnRetentions& own) {
  return own.contains(kind) ? own.at(kind) : usual;
}

struct RetentionRequest {
  std::optional<Duration> age;  // Without one, the store's own.
  bool drop_older = false;      // The age may be so short that stored days go at once.
  OwnRetentions own;
};

// What to keep spans for. A store that remembers nothing keeps all that it holds. This changes nothing, and works
// before the migrations. Throws WrongCall.
Duration choose_retention(engine::Engine& engine, const RetentionRequest& request, Timestamp time = now());

std::optional<Duration> read_retention(engine::Engine& engine, Kept kind = Kept::kSpans);
OwnRetentions read_own_retentions(engine::Engine& engine);
void write_retention(engine::Engine& engine, Duration age, Kept kind = Kept::kSpans);

// `30 minutes`, `90 days`: in words, since `m` is easily taken for months.
std::string describe_retention(Duration age);

}  // namespace spanfold::store
