#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/counters.h"
#include "base/ids.h"
#include "base/json_fwd.h"
#include "base/time.h"

namespace spanfold::formats {

// What an import brought: the reply of `POST /api/v1/import`, and the sum of several.
struct ImportSummary {
  Tally tally;
  std::optional<Window> window;     // Holds every span and error event that is stored, now or from before.
  std::optional<TraceId> trace_id;  // Nothing without spans, and the absent id for spans of several traces.

  void include(Window times);
  void include(TraceId trace);
  ImportSummary& operator+=(const ImportSummary& other);

  // A line for each kind of rejection, repair and skipped record.
  std::vector<std::string> problems() const;

  json::object to_json() const;
  static ImportSummary from_json(const json::value& reply);
};

}  // namespace spanfold::formats
