#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "base/histogram.h"
#include "net/refusals.h"

namespace spanfold::net {

// What each route has answered since the start. Thread-safe.
class Traffic {
 public:
  struct Figures {
    uint64_t running = 0;                  // In a handler, or waiting for one.
    std::map<unsigned, uint64_t> replies;  // By HTTP status, which also stands for gRPC's.
    Histogram times;                       // From a whole request to its answer, or to a stream's beginning.
  };
  using Name = std::pair<std::string_view, std::string_view>;  // A route's method and path.

  // For a request that never reaches its handler.
  void refuse(const Name& route, unsigned status) {
    const std::scoped_lock lock(mutex_);
    ++routes_[route].replies[status];
  }

  void begin(const Name& route) {
    const std::scoped_lock lock(mutex_);
    ++routes_[route].running;
  }

  void end(const Name& route, unsigned status, Duration time) {
    const std::scoped_lock lock(mutex_);
    Figures& figures = routes_[route];
    --figures.running;
    ++figures.replies[status];
    figures.times.add(time);
  }

  std::map<Name, Figures> by_route() const {
    const std::scoped_lock lock(mutex_);
    return routes_;
  }

  Refusals& refusals() { return refusals_; }
  const Refusals& refusals() const { return refusals_; }

 private:
  Refusals refusals_;
  mutable std::mutex mutex_;
  std::map<Name, Figures> routes_;
};

}  // namespace spanfold::net
