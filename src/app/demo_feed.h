#pragma once

#include <optional>

#include "api/routes.h"

namespace spanfold::app {

// Feeds the default tenant with the demo shop's traffic: the last day at once, and from then on live.
// It also stores a year of the shop's engineering activity.
class DemoFeed {
 public:
  // Throws WrongCall if the store has any other telemetry or activity.
  explicit DemoFeed(const api::Services& services);

  // Stores the traffic since the last call.
  void catch_up();

 private:
  const api::Services& services_;
  Timestamp fed_until_;
};

}  // namespace spanfold::app
