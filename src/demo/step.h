#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "demo/fleet.h"
#include "model/span.h"

// The vocabulary in which journeys.cc describes the shop's requests.
namespace spanfold::demo {

// A pattern is a text in which {user}, {session}, {product}, {order}, {address} and {browser} stand for the values of
// one trace, and {count}, {thread} and {token} for those of one span.
using Pattern = std::string;

struct Field {
  std::string_view key;
  Pattern text;
  ValueType type = ValueType::kString;
  std::string_view text_on_failure;  // Empty when a failure makes no difference.
};

struct Failure {
  double chance = 0;
  std::string_view type;
  Pattern message;
};

// The plan of one span and of those beneath it.
struct Step {
  std::optional<Service> service;  // Absent: it runs in its parent's pod.
  SpanKind kind = SpanKind::kInternal;
  std::string name;
  std::string function;  // The top frame of its stack traces.
  Duration work{};       // The median of the time that it spends by itself.
  std::vector<Field> fields;
  std::vector<Step> steps;

  double chance = 1;
  bool concurrent = false;
  bool ignores_failure = false;
  Failure failure;
  Duration stall{};

  // It happens in this share of the traces.
  Step sometimes(double share) &&;
  // It starts with the step before it, not after.
  Step alongside() &&;
  // Its failure doesn't fail its parent.
  Step best_effort() &&;
  Step failing(double share, std::string_view type, Pattern message) &&;
  // The release that is being rolled out often takes this much longer.
  Step stalling_in_next_version(Duration delay) &&;
};

using Steps = std::vector<Step>;

// A browser's request to the frontend. The span is named only for its method, as most HTTP libraries do.
Step page(std::string_view method, Pattern path, int status, Steps steps);
// A gRPC call: the caller's span, and under it the callee's.
Step call(Service service, std::string_view method, Duration work, Steps steps);
// A message to a queue, and the span that takes it up later.
Step publish(std::string_view topic, Service consumer, Steps steps);
// A request to a system that sends no spans.
Step fetch(std::string_view method, std::string_view host, const Pattern& path, Duration work);
Step sql(std::string_view table, std::string_view statement, Duration work);
Step redis(std::string_view command, const Pattern& key);
Step compute(std::string_view name, Duration work, Steps steps = {});
// Work that no request asked for.
Step job(Service service, std::string_view name, Steps steps);

}  // namespace spanfold::demo
