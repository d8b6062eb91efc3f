#include "base/periodic.h"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>

#include "base/log.h"

namespace spanfold {

bool sleep_for(Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

Periodic::Periodic(std::string name, Duration interval, std::function<void(const std::stop_token&)> task,
                   FirstRun first)
    : thread_([name = std::move(name), interval, task = std::move(task), first](const std::stop_token& stop) {
        std::string last_failure;  // A lasting fault is logged once.
        for (Duration pause = first == kAtOnce ? Duration::zero() : interval; sleep_for(pause, stop);
             pause = interval) {
          try {
            task(stop);
            last_failure.clear();
          } catch (const std::exception& error) {
            if (!stop.stop_requested() && last_failure != error.what()) log::error("{}: {}", name, error.what());
            last_failure = error.what();
          }
        }
      }) {}

}  // namespace spanfold
