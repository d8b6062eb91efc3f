#include "formats/sentry/span.h"

#include <algorithm>
#include <array>

#include "formats/sentry/event.h"

namespace spanfold::formats::sentry {
namespace {

SpanKind kind_of_op(std::string_view op) {
  if (op.ends_with(".server")) return SpanKind::kServer;
  if (op.ends_with(".client") || op == "db" || op.starts_with("db.")) return SpanKind::kClient;
  if (op == "queue.publish") return SpanKind::kProducer;
  return op == "queue.process" ? SpanKind::kConsumer : SpanKind::kInternal;
}

// As in OpenTelemetry, a server hasn't failed when the fault is its caller's.
void set_status(Span& span, std::string_view status) {
  constexpr auto kCallersFaults =
      std::to_array<std::string_view>({"invalid_argument", "not_found", "already_exists", "permission_denied",
                                       "resource_exhausted", "failed_precondition", "unauthenticated", "out_of_range"});
  if (status == "ok") span.status = SpanStatus::kOk;
  if (status == "ok" || status.empty() || status == "unknown" || status == "cancelled") return;
  if (span.kind != SpanKind::kServer || std::ranges::count(kCallersFaults, status) == 0)
    span.status = SpanStatus::kError;
}

// `context` has the ids, and `timed` the times and the name.
void read_parts(Element context, Element timed, SpanDraft& draft, Decoding& decoding) {
  draft.ids = {TraceId::from_hex(text_at(context, "/trace_id")), SpanId::from_hex(text_at(context, "/span_id")),
               SpanId::from_hex(text_at(context, "/parent_span_id"))};
  copy_pairs("", context, "/data", decoding);
  copy_field("sentry.op", context, {"/op"}, decoding);
  if (text_at(context, "/status") != "ok") copy_field("sentry.status", context, {"/status"}, decoding);
  Span& span = draft.span;
  span.attributes = decoding.take_attributes();

  const std::string_view op = first_text(span.attributes, {"sentry.op"});
  span.name = first_text_at(timed, {"/transaction", "/name", "/description"});
  if (span.name.empty()) span.name = op;
  span.kind = kind_of_op(op);
  span.start = time_at(timed, "/start_timestamp");
  span.end = std::max(time_at(timed, "/timestamp"), time_at(timed, "/end_timestamp"));
  set_status(span, text_at(context, "/status"));
}

}  // namespace

void read_transaction(Element transaction, SpanDraft& draft, Decoding& decoding) {
  copy_context_attributes(transaction, decoding);
  for_each_pair(transaction, "/measurements", [&](std::string_view name, Element measurement) {
    copy_field(decoding.arena.copy("measurements." + std::string(name)), measurement, {"/value"}, decoding);
  });
  read_parts(element_at(transaction, "/contexts/trace").value_or(transaction), transaction, draft, decoding);
}

void read_span(Element span, SpanDraft& draft, Decoding& decoding) {
  copy_pairs("", span, "/tags", decoding);
  for_each_pair(span, "/attributes",
                [&](std::string_view key, Element typed) { copy_field(key, typed, {"/value"}, decoding); });
  read_parts(span, span, draft, decoding);
}

}  // namespace spanfold::formats::sentry
