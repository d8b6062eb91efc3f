#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "errors/layout/reports.h"

namespace spanfold::settling {

// What the rules need of a span.
struct Call {
  SpanId id;
  std::optional<size_t> parent;
  bool lacks_parent = false;  // It names one that hasn't arrived.
  bool failed = false;
  std::string_view service;
  std::string_view user;
};

struct Judgement {
  std::vector<errors::Verdict> verdicts;  // One for each report.
  bool is_final = true;                   // No span that arrives later can change them, unless it has an error itself.
};

// Applies the rules of docs/errors.md to one trace. Its calls form a forest. The result doesn't depend on the order of
// either list, and the time grows in step with them.
Judgement judge(std::span<const Call> calls, std::span<const errors::Report> reports);

}  // namespace spanfold::settling
