#pragma once

#include <cstddef>
#include <cstdint>

#include "base/time.h"
#include "demo/random.h"
#include "model/span.h"

namespace spanfold::demo {

struct ShopOptions {
  // Spread traces evenly, where they would follow the time of day.
  bool even_load = false;
  // Unless 0, the spans below the roots take about this many different names in place of the shop's few dozen.
  size_t span_names = 0;
};

// The traffic of a web shop, for the demo and the benchmark: 10 services on 40 pods, about 8 spans a trace, and 3
// failed spans in 1,000. One checkout in ten is slow, because of one query in the payment service's next release.
//
// The same seed and calls give the same spans, and any other seed or window gives other ids. Not thread-safe: give
// each thread a shop with a seed of its own.
class Shop {
 public:
  // A call holds this many traces in memory at most, and sets each pod's origin once for them, as a Collector would.
  static constexpr size_t kTracesPerBatch = 2000;

  explicit Shop(uint64_t seed, ShopOptions options = {}) : random_(seed), options_(options) {}

  // Adds `traces` whole traces that start in `window`, and returns the number of their spans.
  size_t generate(Window window, size_t traces, SpanSink& sink);

  // How many of a day's traces start in `window`. The numbers of adjoining windows add up, however short these are.
  size_t traces_in(Window window, size_t traces_per_day) const;

 private:
  Timestamp pick_start(Window window);
  double swing() const;

  Random random_;
  ShopOptions options_;
};

}  // namespace spanfold::demo
