#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "errors/grouping/fingerprint.h"

namespace spanfold::errors {

// The first three are stored. A group is regressed only for as long as its events say so.
enum class State : int8_t { kOpen, kResolved, kIgnored, kRegressed };

inline constexpr std::array<std::string_view, 4> kStateNames{"open", "resolved", "ignored", "regressed"};

// What its trace says of an event. The numbers are stored.
enum class Standing : int8_t {
  kOrigin,
  kConsequence,  // Failed spans lead down from it to another error.
  kEcho,         // A failed span that only repeats another error.
  kDuplicate,    // A further report of a throw that is counted.
};

struct ValueCount {
  std::string value;
  uint64_t count = 0;

  bool operator==(const ValueCount&) const = default;
};

// The values of one key, without the empty one.
struct Breakdown {
  static constexpr size_t kTop = 5;

  uint64_t distinct = 0;
  std::vector<ValueCount> top;  // By count descending, then by value.

  bool operator==(const Breakdown&) const = default;
};

// Who sees to a group, and what they know. Each may be empty.
struct Ownership {
  std::string assignee;
  std::string note;
  std::string link;

  bool operator==(const Ownership&) const = default;
};

// The fields above `first_seen_ever` cover only the events that a search matches.
struct Group {
  Fingerprint fingerprint;
  std::string type;  // These three are the newest event's.
  std::string message;
  std::string service;
  uint64_t count = 0;
  uint64_t users = 0;
  Timestamp first_seen;
  Timestamp last_seen;
  Breakdown browsers;
  Breakdown urls;
  Breakdown versions;
  std::vector<uint64_t> histogram;  // A count for each of the Buckets.

  Timestamp first_seen_ever;
  std::string first_version;
  State state = State::kOpen;
  Fingerprint caused_by;  // Of the newest event.
  std::vector<Fingerprint> merged;
  Ownership ownership;

  bool operator==(const Group&) const = default;
};

}  // namespace spanfold::errors
