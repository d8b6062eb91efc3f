#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/time.h"

namespace spanfold::alerts {

enum class State { kPending, kFiring, kResolved };

inline constexpr auto kStateNames = std::to_array<std::string_view>({"pending", "firing", "resolved"});

// One rule's state for one group. It holds all that a message needs, so it outlasts its rule.
struct Alert {
  std::string rule;
  std::string group;
  State state = State::kPending;
  double value = 0;
  Timestamp since;     // When it came into this state.
  Timestamp fired_at;  // The epoch while it is pending.

  std::string summary;  // The value against the limit.
  std::string detail;   // An example and the last deployment, a line each.
  std::string link;     // The path of the page that shows it.
  std::string trace;    // The id of an example; may be empty.
  json::object labels;
  std::string notified_receiver;  // The one that it was sent to as firing, if any.

  // As it is stored.
  json::object encode() const;
  static Alert decode(const json::value& stored);
};

}  // namespace spanfold::alerts
