#include "demo/narrator.h"

#include <string>

#include <fmt/core.h>

#include "model/conventions.h"

namespace spanfold::demo {

void Narrator::set_origin(const Origin& origin) {
  origin_ = origin;
  spans_.set_origin(origin);
}

void Narrator::add(const Span& span) {
  constexpr int32_t kInfo = 9;
  constexpr int32_t kWarning = 13;
  Span sampled = span;
  if (deployment_of(origin_.resource).env == "staging") sampled.trace_state = "ot=th:c";  // One in four.
  spans_.add(sampled);
  const auto write = [&](int32_t severity, const std::string& line) {
    logs_.add({.time = span.end,
               .severity = severity,
               .body = Value::of_string(line),
               .trace_id = span.trace_id,
               .span_id = span.span_id},
              origin_);
  };
  const std::string_view query = first_text(span.attributes, {"db.query.text"});
  if (!query.empty() && span.duration() > std::chrono::milliseconds(300)) {
    write(kWarning, fmt::format("slow query, {}, by a sequential scan: {}", format_duration(span.duration()), query));
  } else if (!span.parent_span_id && span.kind == SpanKind::kServer) {
    write(kInfo, fmt::format("answered {} in {}", first_text(span.attributes, {"url.path"}),
                             format_duration(span.duration())));
  }
}

}  // namespace spanfold::demo
