#include "model/conventions.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "base/text.h"

namespace spanfold {
namespace {

bool is_uuid(std::string_view text) {
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  return std::ranges::equal(text, kShape, [](char c, char shape) { return shape == '-' ? c == '-' : is_hex_digit(c); });
}

bool is_id_segment(std::string_view segment) {
  return (!segment.empty() && std::ranges::all_of(segment, is_digit)) ||
         (segment.size() >= 16 && std::ranges::all_of(segment, is_hex_digit)) || is_uuid(segment);
}

void append_masked_path(std::string& out, std::string_view path) {
  while (true) {
    const std::string_view segment = path.substr(0, path.find('/'));
    out += is_id_segment(segment) ? "{id}" : segment;
    if (segment.size() == path.size()) return;
    out += '/';
    path.remove_prefix(segment.size() + 1);
  }
}

// The method that `name` consists of, if that is all it says.
std::string_view bare_method(std::string_view name, std::string_view method) {
  constexpr std::array<std::string_view, 9> kStandard{"GET",  "POST",    "PUT",     "DELETE", "PATCH",
                                                      "HEAD", "OPTIONS", "CONNECT", "TRACE"};
  for (const std::string_view prefix : {"HTTP ", "http.server "}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  if (equals_any_case(name, method)) return method;
  return std::ranges::find(kStandard, name) != kStandard.end() ? name : "";
}

std::string_view descriptive_name(const Span& span, std::string_view method, Arena& arena) {
  method = bare_method(span.name, method);
  if (method.empty()) return span.name;

  const std::string_view route = first_text(span.attributes, {"http.route"});
  std::string_view path = first_text(span.attributes, {"url.path", "http.target"});
  path = path.substr(0, path.find('?'));
  if (route.empty() && path.empty()) return span.name;

  thread_local std::string name;
  name.assign(method).append(" ").append(route);
  if (route.empty()) append_masked_path(name, path);
  return arena.copy(name);
}

}  // namespace

Deployment deployment_of(Attributes resource) {
  const std::string_view service = first_text(resource, {"service.name"});
  return {.service = service.empty() ? "unknown_service" : service,
          .env = first_text(resource, {"deployment.environment.name", "deployment.environment"}),
          .service_namespace = first_text(resource, {"service.namespace"}),
          .version = first_text(resource, {"service.version"})};
}

Operation operation_of(const Span& span, Arena& arena) {
  const std::string_view method = first_text(span.attributes, {"http.request.method", "http.method"});
  const std::string_view http_status = first_text(span.attributes, {"http.response.status_code", "http.status_code"});
  const bool server_failed = parse_number<int64_t>(http_status).value_or(0) >= 500;
  return {.name = descriptive_name(span, method, arena),
          .method = method,
          .http_status = http_status,
          .error = span.status == SpanStatus::kError || (span.status == SpanStatus::kUnset && server_failed)};
}

const Value* find_attribute(const Span& span, const Origin& origin, std::string_view key) {
  const Value* own = find_attribute(span.attributes, key);
  return own != nullptr ? own : find_attribute(origin.resource, key);
}

bool is_entry(const Span& span) {
  return !span.parent_span_id || span.kind == SpanKind::kServer || span.kind == SpanKind::kConsumer;
}

// The threshold is the share of traces that were dropped, as up to 14 hex digits after the point.
double adjusted_count(std::string_view trace_state) {
  constexpr size_t kMostDigits = 14;
  if (trace_state.empty()) return 1;
  for (const std::string_view member : split(trace_state, ',')) {
    if (!trim(member).starts_with("ot=")) continue;
    for (const std::string_view field : split(trim(member).substr(3), ';')) {
      if (!field.starts_with("th:")) continue;
      const std::string_view digits = field.substr(3);
      if (digits.empty() || digits.size() > kMostDigits || !std::ranges::all_of(digits, is_hex_digit)) return 1;
      uint64_t dropped = 0;
      std::from_chars(digits.begin(), digits.end(), dropped, 16);
      const uint64_t all = uint64_t{1} << 4 * digits.size();
      return static_cast<double>(all) / static_cast<double>(all - dropped);
    }
  }
  return 1;
}

}  // namespace spanfold
