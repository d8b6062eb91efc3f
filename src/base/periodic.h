#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <thread>

#include "base/time.h"

namespace spanfold {

// Sleeps, and says whether it did so in full rather than being stopped.
bool sleep_for(Duration duration, const std::stop_token& stop);

// Runs a task on its own thread after every `interval`, until destroyed. A failure is logged under `name`.
class Periodic {
 public:
  enum FirstRun { kAfterInterval, kAtOnce };

  Periodic(std::string name, Duration interval, std::function<void(const std::stop_token&)> task,
           FirstRun first = kAfterInterval);

 private:
  std::jthread thread_;
};

}  // namespace spanfold
