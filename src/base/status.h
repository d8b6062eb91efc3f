#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/error.h"

namespace spanfold {

// How a fault is told to a caller.
struct FaultStatus {
  Fault fault;
  std::string_view code;  // In the API's error reply.
  unsigned http;
  int grpc;
};

// Overload is gRPC's UNAVAILABLE, which every OTLP exporter retries.
inline constexpr std::array<FaultStatus, 11> kFaultStatuses{{
    {Fault::kInvalid, "invalid", 400, 3},
    {Fault::kUnauthorized, "unauthorized", 401, 16},
    {Fault::kForbidden, "forbidden", 403, 7},
    {Fault::kNotFound, "not_found", 404, 5},
    {Fault::kUnsupported, "unsupported", 415, 12},
    {Fault::kTooLarge, "too_large", 413, 8},
    {Fault::kTooCostly, "too_costly", 422, 8},
    {Fault::kOverloaded, "overloaded", 429, 14},
    {Fault::kUnavailable, "unavailable", 503, 14},
    {Fault::kCancelled, "cancelled", 499, 1},
    {Fault::kInternal, "internal", 500, 13},
}};

constexpr const FaultStatus& status_of(Fault fault) {
  return *std::ranges::find(kFaultStatuses, fault, &FaultStatus::fault);
}

// Whether the same request may succeed later.
constexpr bool is_retryable(Fault fault) { return fault == Fault::kOverloaded || fault == Fault::kUnavailable; }

}  // namespace spanfold
