#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace spanfold::net {

// Runs jobs, which must not throw, in the order of arrival. Destruction waits for those that are queued.
class WorkerPool {
 public:
  explicit WorkerPool(size_t threads);

  void post(std::function<void()> job);

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> jobs_;

  std::vector<std::jthread> threads_;
};

}  // namespace spanfold::net
