#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/json.h"
#include "query/predicate.h"
#include "query/term.h"

namespace spanfold::alerts {

enum class Subject { kSpans, kErrors, kNewError, kRegression };
enum class Measure { kCount, kErrors, kUsers, kErrorRate, kP50, kP95, kP99 };

inline constexpr auto kSubjectNames = std::to_array<std::string_view>({"spans", "errors", "new_error", "regression"});
inline constexpr auto kMeasureNames =
    std::to_array<std::string_view>({"count", "errors", "users", "error_rate", "p50", "p95", "p99"});

// A kInvalid that knows which of a rule's fields it is about.
class BadField : public Error {
 public:
  BadField(std::string_view field, const std::string& message) : Error(Fault::kInvalid, message), field_(field) {}
  const std::string& field() const { return field_; }

 private:
  std::string field_;
};

// When to alert, and whom. docs/alerts.md explains the fields.
struct Rule {
  // Throws BadField.
  static Rule parse(std::string name, json::object written);

  std::string name;
  json::object written;

  Subject on = Subject::kSpans;
  Terms terms;
  query::Predicate filter;
  std::string receiver;  // Empty for one that only the pages show.
  json::object labels;

  // These are for the rules that have a limit.
  Measure measure = Measure::kCount;
  bool is_below = false;
  double limit = 0;  // A duration is in nanoseconds.
  Duration window{};
  Duration lasting{};  // Written as `for`.
  std::string by;
  uint64_t min_count = 1;

  // The store keeps these beside what was written.
  Timestamp created;
  Timestamp muted_until;

  bool has_limit() const { return on == Subject::kSpans || on == Subject::kErrors; }
  bool counts() const { return measure <= Measure::kUsers; }
  bool is_breached_by(double value) const { return is_below ? value < limit : value > limit; }
  // The field that `by` names.
  query::Field grouping() const;
  // For people: `12`, `3.5%` or `340ms`.
  std::string describe(double value) const;
};

}  // namespace spanfold::alerts
