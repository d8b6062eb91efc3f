#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace spanfold {

// Polls until `holds`, and gives false if it never does. The timeout bounds a failure, and measures nothing.
inline bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 1200; ++tries) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return false;
}

}  // namespace spanfold
