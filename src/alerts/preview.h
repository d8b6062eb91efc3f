#pragma once

#include <optional>
#include <string>
#include <vector>

#include "alerts/rule.h"
#include "model/buckets.h"
#include "store/reader.h"

namespace spanfold::alerts {

struct Preview {
  struct Firing {
    std::string group;
    Window window;
    double worst = 0;
  };

  std::vector<std::optional<double>> values;  // For each bucket, that of its worst group.
  std::vector<Firing> firings;                // Oldest first.
};

// When a rule would have fired, judged on each bucket, which for one with a limit is as long as its window.
Preview preview(store::Reader& reader, const Rule& rule, Window window, const Buckets& buckets);

}  // namespace spanfold::alerts
