#pragma once

#include <optional>

#include "base/periodic.h"
#include "server/routes.h"

namespace spanfold::cli {

// Feeds the default tenant with the demo shop's traffic: the last day at once, and from then on live.
// It also stores a year of the shop's engineering activity.
class DemoFeed {
 public:
  // Throws WrongCall if the store has any other telemetry or activity.
  explicit DemoFeed(const server::Services& services);

 private:
  void catch_up();

  const server::Services& services_;
  Timestamp fed_until_;
  std::optional<Periodic> live_;
};

}  // namespace spanfold::cli
