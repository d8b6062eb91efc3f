#pragma once

#include <string_view>

#include "base/arena.h"
#include "model/span.h"

// What OpenTelemetry's attribute conventions, old and new, mean to Spanfold.
namespace spanfold {

// Where a resource runs. All but the service may be empty.
struct Deployment {
  std::string_view service;
  std::string_view env;
  std::string_view service_namespace;
  std::string_view version;
};

Deployment deployment_of(Attributes resource);

// The keys of a span that don't come from its resource.
struct Operation {
  std::string_view name;  // As sent, unless that is only an HTTP method: then `GET /orders/{id}`.
  std::string_view method;
  std::string_view http_status;
  bool error = false;
};

Operation operation_of(const Span& span, Arena& arena);

// Whether the span is a request to its service.
bool is_entry(const Span& span);

// How many spans it stands for, by OpenTelemetry's sampling threshold in its trace state (`ot=th:`). 1 without that.
double adjusted_count(std::string_view trace_state);

// The span's attribute, else its resource's; null when neither has it.
const Value* find_attribute(const Span& span, const Origin& origin, std::string_view key);

}  // namespace spanfold
