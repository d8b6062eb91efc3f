#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/time.h"
#include "model/error_event.h"

namespace spanfold::demo {

// Adds what the shop's pages report from shoppers' browsers in `window`, as a Sentry SDK would: a handful of faults,
// in each browser's own words. The same arguments give the same events.
void generate_browser_errors(Window window, size_t events, ErrorSink& sink);

struct BuiltScript {
  std::string file;
  std::string release;
  std::string source_map;
};

// One script of each release has a map. The others are left without.
std::vector<BuiltScript> mapped_scripts();

}  // namespace spanfold::demo
