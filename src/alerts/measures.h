#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "alerts/rule.h"
#include "errors/search/search.h"
#include "store/reader.h"
#include "traces/span_filter.h"

namespace spanfold::alerts {

// By the value of the rule's `by`, or by the empty text.
using Values = std::map<std::string, double>;

// Measures a rule that has a limit. Groups without enough to measure are left out. Throws kTooCostly for too many.
class Gauge {
 public:
  static constexpr size_t kMostValues = 200'000;

  // `reach` holds every window that will be asked for.
  Gauge(store::Reader& reader, const Rule& rule, Window reach);

  Values over(Window window) const { return read(window, {})[0]; }
  // By the number of each step since the epoch.
  std::map<int64_t, Values> in_steps(Window window, Duration step) const { return read(window, step); }

 private:
  std::map<int64_t, Values> read(Window window, Duration step) const;
  Sql of_spans(Window window, Duration step) const;
  Sql of_errors(Window window, Duration step) const;

  store::Reader& reader_;
  const Rule& rule_;
  std::optional<traces::SpanFilter> spans_;
  std::optional<errors::Search> errors_;
};

// How long a rule allows for data to arrive.
Duration lateness_of(const Rule& rule);

}  // namespace spanfold::alerts
