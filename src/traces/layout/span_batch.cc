#include "traces/layout/span_batch.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/hash.h"
#include "store/tables.h"
#include "traces/layout/span_table.h"
#include "traces/layout/stored_json.h"

namespace spanfold::traces {
namespace {

// A start beyond these comes from a clock that is wrong, or was never set.
constexpr std::chrono::minutes kMostSkew(5);
constexpr Timestamp kFirstPlausibleTime = std::chrono::sys_days(std::chrono::year(2000) / 1 / 1);

// A span repeats another when all of these are equal.
Uint128 span_identity(const Tenant& tenant, TraceId trace_id, SpanId span_id, std::string_view service, SpanKind kind,
                      std::string_view sent_name, Timestamp start, Duration duration) {
  return hash_fields(tenant.name(), trace_id, span_id, service, kind, sent_name, start, duration);
}

void find_newest_spans(store::Reader& reader, std::span<const uint32_t> minutes,
                       const std::function<void(Timestamp)>& found) {
  const Sql rows = from_spans(reader, spans_in_buckets(minutes, std::chrono::minutes(1)));
  reader.select(sql("SELECT max(start) FROM {} GROUP BY minute", rows), found);
}

void find_stored_spans(store::Reader& reader, std::span<const ingest::RowKey> keys,
                       const std::function<void(Uint128)>& found) {
  std::set<std::pair<Tick, TraceId>> places;
  std::set<Timestamp> starts;
  for (const ingest::RowKey& key : keys) {
    places.emplace(tick_of(key.time), key.locator);
    starts.insert(key.time);
  }
  const Sql rows = from_spans(reader, sql("(tick, trace_id) IN {} AND start IN {}", places, starts));
  reader.select(sql("SELECT trace_id, span_id, service, kind, sent_name, start, duration FROM {}", rows),
                [&](TraceId trace_id, SpanId span_id, std::string_view service, SpanKind kind,
                    std::string_view sent_name, Timestamp start, Duration duration) {
                  found(span_identity(reader.tenant(), trace_id, span_id, service, kind, sent_name, start, duration));
                });
}

constexpr ingest::Target kTarget{store::kSpans, Counter::kSpanAccepted, Counter::kSpanRepeated, find_newest_spans,
                                 find_stored_spans};

}  // namespace

SpanBatch::SpanBatch(Tenant tenant, Duration retention, Tally& tally)
    : Batch(kTarget, std::move(tenant), retention), tally_(tally) {}

void SpanBatch::set_origin(const Origin& origin) {
  origin_ = origin;
  deployment_ = deployment_of(origin.resource);
  origin_is_new_ = true;
}

bool SpanBatch::try_add(const Span& span) {
  if (const std::optional<Counter> defect = defect_of(span)) {
    tally_.add(*defect);
    return false;
  }
  if (span.start > arrival() + kMostSkew) tally_.add(Counter::kSpanAhead);
  if (span.start < kFirstPlausibleTime) tally_.add(Counter::kSpanClockUnset);
  if (span.end < span.start) tally_.add(Counter::kRepairedEnd);
  const Duration duration = std::max(span.start, span.end) - span.start;

  add_row({.identity = span_identity(tenant(), span.trace_id, span.span_id, deployment_.service, span.kind, span.name,
                                     span.start, duration),
           .locator = span.trace_id.value,
           .time = span.start});
  minute_.add(minute_of(span.start));
  tick_.add(tick_of(span.start));
  trace_id_.add(span.trace_id);
  span_id_.add(span.span_id);
  parent_span_id_.add(span.parent_span_id);
  start_.add(span.start);
  duration_.add(duration);
  add_origin();
  add_operation(span, operation_of(span, arena_));
  add_attributes(span.attributes);
  status_message_.add(span.status_message);
  extras_.add(encode_extras(span));
  flags_.add(span.flags);
  arena_.reset();
  return true;
}

std::optional<Counter> SpanBatch::defect_of(const Span& span) const {
  if (!span.trace_id) return Counter::kSpanBadTraceId;
  if (!span.span_id) return Counter::kSpanBadSpanId;
  if (span.start <= kEarliest) return Counter::kSpanNoStart;
  if (span.start > arrival() + std::chrono::days(1)) return Counter::kSpanInFuture;
  return std::nullopt;
}

void SpanBatch::add_origin() {
  if (!std::exchange(origin_is_new_, false)) {
    for (engine::Labels* column : {&service_, &env_, &namespace_, &version_, &resource_, &scope_}) column->repeat();
    return;
  }
  service_.add(deployment_.service);
  env_.add(deployment_.env);
  namespace_.add(deployment_.service_namespace);
  version_.add(deployment_.version);
  resource_.add(encode_resource(origin_.resource));
  scope_.add(encode_scope(origin_.scope));
}

void SpanBatch::add_operation(const Span& span, const Operation& operation) {
  name_.add(operation.name);
  sent_name_.add(span.name);
  method_.add(operation.method);
  http_status_.add(operation.http_status);
  kind_.add(span.kind);
  status_.add(span.status);
  error_.add(operation.error);
  root_.add(!span.parent_span_id);
}

void SpanBatch::add_attributes(Attributes attributes) {
  type_letters_.clear();
  for (const auto& [key, value] : attributes) {
    attributes_.add_entry(key, value.text);
    type_letters_ += static_cast<char>(value.type);
  }
  attributes_.end_row();
  attribute_types_.add(type_letters_);
}

}  // namespace spanfold::traces
