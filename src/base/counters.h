#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace spanfold {

// Everything that can happen to an input, in one table: X(constant, metric, reason, explanation).
// The explanation of a rejection is what the sender reads in the reply.
#define SPANFOLD_COUNTERS(X)                                                                              \
  X(kSpanAccepted, "spans_accepted", "", "stored")                                                        \
  X(kSpanRepeated, "spans_repeated", "", "already stored")                                                \
  X(kSpanBadTraceId, "spans_rejected", "trace_id", "the trace id is empty, all zeros or malformed")       \
  X(kSpanBadSpanId, "spans_rejected", "span_id", "the span id is empty, all zeros or malformed")          \
  X(kSpanNoStart, "spans_rejected", "no_start", "the start time is 0 or missing")                         \
  X(kSpanInFuture, "spans_rejected", "future_start", "the start time is more than a day ahead")           \
  X(kSpanMalformed, "spans_rejected", "malformed", "a field has the wrong type")                          \
  X(kSpanPastLimit, "spans_rejected", "limit",                                                            \
    "it is too large, nests a value over 64 deep, or has over 100,000 attributes, events or links")       \
  X(kSpanAhead, "spans_misdated", "ahead",                                                                \
    "stored under a start that is still to come, so lists show them only then: check the sender's clock") \
  X(kSpanClockUnset, "spans_misdated", "unset_clock",                                                     \
    "stored under a start before 2000, so only from=1970-01-01 lists them: check the sender's clock")     \
  X(kErrorAccepted, "errors_accepted", "", "stored")                                                      \
  X(kErrorRepeated, "errors_repeated", "", "already stored")                                              \
  X(kLogAccepted, "logs_accepted", "", "stored with their traces")                                        \
  X(kLogRepeated, "logs_repeated", "", "already stored")                                                  \
  X(kLogInFuture, "logs_rejected", "future_time", "the time is more than a day ahead")                    \
  X(kLogMalformed, "logs_rejected", "malformed", "a field has the wrong type")                            \
  X(kLogPastLimit, "logs_rejected", "limit",                                                              \
    "it is too large, nests a value over 64 deep, or has over 100,000 attributes")                        \
  X(kRepairedEnd, "repairs", "end_time", "no end, or an end before the start: the duration is 0")         \
  X(kRepairedText, "repairs", "invalid_text", "invalid Unicode was replaced with U+FFFD")                 \
  X(kRepairedKey, "repairs", "repeated_key", "an attribute was given twice: the last value is kept")      \
  X(kRepairedParent, "repairs", "parent_id", "a malformed parent id was dropped")                         \
  X(kRepairedLink, "repairs", "link_id", "a link with a malformed id was dropped")                        \
  X(kRepairedErrorId, "repairs", "log_id", "a log's malformed trace or span id was dropped")              \
  X(kRepairedErrorTime, "repairs", "error_time", "an error's missing or future time was replaced")        \
  X(kSkippedSentryItem, "records_skipped", "sentry_item", "Sentry items other than events and spans")     \
  X(kSkippedLog, "records_skipped", "log", "other logs than errors need a trace id, and --logs traced")   \
  X(kSkippedMetric, "records_skipped", "metric", "metrics are not stored")                                \
  X(kRefusedBusy, "requests_refused", "queue_full", "the ingest queue was full")                          \
  X(kRefusedStore, "requests_refused", "store_unavailable", "the store could not take the write")         \
  X(kRefusedRows, "requests_refused", "rows", "the store can never take the request as it is")            \
  X(kRefusedBodies, "requests_refused", "memory_full", "too many bytes were arriving at once")            \
  X(kRefusedRate, "requests_refused", "tenant_limit", "the tenant was over its ingest limit")             \
  X(kRefusedToken, "requests_refused", "token", "the token was missing, unknown or revoked")              \
  X(kRefusedConnection, "requests_refused", "connections", "too many connections were open")              \
  X(kDroppedMisdated, "rows_dropped", "misdated",                                                         \
    "past --max-disk, rows that are dated ahead or before the retention go before any day does")          \
  X(kCommit, "commits", "", "group commits")

enum class Counter {
#define SPANFOLD_CONSTANT(constant, ...) constant,
  SPANFOLD_COUNTERS(SPANFOLD_CONSTANT)
#undef SPANFOLD_CONSTANT
};

struct CounterInfo {
  Counter counter;
  std::string_view metric;
  std::string_view reason;  // Tells apart the counters of one metric; empty when there is just one.
  std::string_view explanation;
};

inline constexpr std::array kCounters{
#define SPANFOLD_INFO(constant, ...) CounterInfo{Counter::constant, __VA_ARGS__},
    SPANFOLD_COUNTERS(SPANFOLD_INFO)
#undef SPANFOLD_INFO
};

// The counts of one request or one file. Not thread-safe.
class Tally {
 public:
  void add(Counter counter, uint64_t amount = 1) { counts_[std::to_underlying(counter)] += amount; }
  uint64_t operator[](Counter counter) const { return counts_[std::to_underlying(counter)]; }
  // The sum over a metric's reasons.
  uint64_t total(std::string_view metric) const;

  Tally& operator+=(const Tally& other);

 private:
  std::array<uint64_t, kCounters.size()> counts_{};
};

// The process's running totals. Thread-safe.
void record(const Tally& tally);
void record(Counter counter, uint64_t amount = 1);
Tally recorded();

}  // namespace spanfold
