#include "traces/layout/span_batch.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/hash.h"
#include "store/tables.h"
#include "traces/layout/labels.h"
#include "traces/layout/span_table.h"
#include "traces/layout/stored_json.h"
#include "traces/layout/trace_summary.h"

namespace spanfold::traces {
namespace {

// A start beyond these comes from a clock that is wrong, or was never set.
constexpr std::chrono::minutes kMostSkew(5);
constexpr Timestamp kFirstPlausibleTime = std::chrono::sys_days(std::chrono::year(2000) / 1 / 1);

// Jaeger's and Zipkin's files of a span have only its microseconds. The conversion keeps all that format 5 told apart.
constexpr Duration grain_for(bool is_ingest) { return is_ingest ? std::chrono::microseconds(1) : Duration(1); }

// A span repeats another when all of these are equal, and the times to the `grain`.
Uint128 span_identity(const Tenant& tenant, TraceId trace_id, SpanId span_id, std::string_view service, SpanKind kind,
                      std::string_view sent_name, Timestamp start, Duration duration, Duration grain) {
  return hash_fields(tenant.name(), trace_id, span_id, service, kind, sent_name, align_down(start, grain),
                     duration / grain);
}

// The same for one that is timed by its arrival. Only Sentry's are, and it never has two spans share an id.
Uint128 timeless_identity(const Tenant& tenant, TraceId trace_id, SpanId span_id) {
  return hash_fields(tenant.name(), trace_id, span_id);
}

void find_timeless_spans(store::Reader& reader, std::span<const ingest::RowKey> keys,
                         const std::function<void(Uint128)>& found) {
  std::vector<TraceId> ids;
  for (const ingest::RowKey& key : keys) {
    if (key.has_time_of_arrival) ids.push_back({key.locator});
  }
  const std::vector<Placement> traces = locate(reader, ids);
  if (traces.empty()) return;
  reader.select_streaming(
      sql("SELECT trace_id, span_id FROM {}", from_spans(reader, spans_of(traces))),
      [&](TraceId trace_id, SpanId span_id) { found(timeless_identity(reader.tenant(), trace_id, span_id)); });
}

// A day leaves the first table only once the second has it, so in this order no span is missed.
template <bool kWithUnconverted>
std::vector<const store::Table*> tables_for(const store::Reader& reader) {
  if (kWithUnconverted && !reader.unconverted_days().empty()) return {&store::kUnconvertedSpans, &store::kSpans};
  return {&store::kSpans};
}

template <bool kWithUnconverted>
void find_newest_spans(store::Reader& reader, std::span<const uint32_t> minutes,
                       const std::function<void(Timestamp)>& found) {
  for (const store::Table* table : tables_for<kWithUnconverted>(reader)) {
    const Sql rows = reader.from(*table, spans_in_buckets(minutes, std::chrono::minutes(1)));
    reader.select(sql("SELECT max(start) FROM {} GROUP BY minute", rows), found);
  }
}

template <bool kWithUnconverted>
void find_timed_spans(store::Reader& reader, std::span<const ingest::RowKey> keys,
                      const std::function<void(Uint128)>& found) {
  std::set<std::pair<Tick, TraceId>> places;
  std::set<Timestamp> starts;
  constexpr Duration kGrain = grain_for(kWithUnconverted);
  for (const ingest::RowKey& key : keys) {
    if (key.has_time_of_arrival) continue;
    places.emplace(tick_of(key.time), key.locator);
    starts.insert(key.time);
  }
  if (places.empty()) return;
  for (const store::Table* table : tables_for<kWithUnconverted>(reader)) {
    const Sql rows =
        reader.from(*table, sql("(tick, trace_id) IN {} AND start - start % {} IN {}", places, kGrain, starts));
    reader.select(
        sql("SELECT trace_id, span_id, service, kind, sent_name, start, duration FROM {}", rows),
        [&](TraceId trace_id, SpanId span_id, std::string_view service, SpanKind kind, std::string_view sent_name,
            Timestamp start, Duration duration) {
          found(span_identity(reader.tenant(), trace_id, span_id, service, kind, sent_name, start, duration, kGrain));
        });
  }
}

template <bool kWithUnconverted>
void find_stored_spans(store::Reader& reader, std::span<const ingest::RowKey> keys,
                       const std::function<void(Uint128)>& found) {
  find_timed_spans<kWithUnconverted>(reader, keys, found);
  find_timeless_spans(reader, keys, found);
}

template <bool kWithUnconverted>
constexpr ingest::Target kTarget{store::kSpans, Counter::kSpanAccepted, Counter::kSpanRepeated,
                                 find_newest_spans<kWithUnconverted>, find_stored_spans<kWithUnconverted>};

uint64_t weight_of(const Span& span) {
  constexpr double kLargest = 1 << 24;
  return static_cast<uint64_t>(std::llround(kWeightOfOne * std::min(adjusted_count(span.trace_state), kLargest)));
}

}  // namespace

const ingest::Target& span_target() { return kTarget<true>; }
const ingest::Target& conversion_target() { return kTarget<false>; }

SpanBatch::SpanBatch(Tenant tenant, Duration retention, Tally& tally, Shaper& shaper, const ingest::Target& target)
    : Batch(target, std::move(tenant), retention), shaper_(shaper), tally_(tally) {}

void SpanBatch::set_origin(const Origin& origin) {
  origin_ = origin;
  deployment_ = deployment_of(origin.resource);
  origin_day_.reset();
}

bool SpanBatch::try_add(const Span& span) {
  if (const std::optional<Counter> defect = defect_of(span)) {
    tally_.add(*defect);
    return false;
  }
  if (span.start > arrival() + kMostSkew) tally_.add(Counter::kSpanAhead);
  if (span.start < kFirstPlausibleTime) tally_.add(Counter::kSpanClockUnset);
  if (span.end < span.start) tally_.add(Counter::kRepairedEnd);
  add_to_day(span, day_for(span.start));
  return true;
}

void SpanBatch::add_to_day(const Span& span, store::Day day) {
  const Duration duration = std::max(span.start, span.end) - span.start;
  const Duration grain = grain_for(&target() == &span_target());
  const Uint128 identity = span.is_timed_by_arrival
                               ? timeless_identity(tenant(), span.trace_id, span.span_id)
                               : span_identity(tenant(), span.trace_id, span.span_id, deployment_.service, span.kind,
                                               span.name, span.start, duration, grain);

  add_row({identity, span.trace_id.value, align_down(span.start, grain), span.is_timed_by_arrival}, day);
  minute_.add(minute_of(span.start));
  tick_.add(tick_of(span.start));
  trace_id_.add(span.trace_id);
  span_ids_.add(std::array{span.span_id, span.parent_span_id});
  start_.add(span.start);
  duration_.add(duration);
  weight_.add(weight_of(span));
  add_origin(day);
  const Operation operation = operation_of(span, arena_);
  add_operation(span, operation);
  shaper_.shape_span(tenant(), day, deployment_.service, operation.name, span.attributes, shaped_);
  shape_.add(enter_shape(day, /*is_resource=*/false));
  attributes_.add(shaped_.own);
  status_message_.add(span.status_message);
  extras_.add(encode_extras(span));
  flags_.add(span.flags);
  arena_.reset();
}

std::optional<Counter> SpanBatch::defect_of(const Span& span) const {
  if (!span.trace_id) return Counter::kSpanBadTraceId;
  if (!span.span_id) return Counter::kSpanBadSpanId;
  if (span.start <= kEarliest) return Counter::kSpanNoStart;
  if (span.start > arrival() + std::chrono::days(1)) return Counter::kSpanInFuture;
  return std::nullopt;
}

void SpanBatch::add_origin(store::Day day) {
  if (std::exchange(origin_day_, day) == day) {
    for (engine::Labels* column : {&resource_id_, &resource_, &scope_}) column->repeat();
    return;
  }
  shaper_.shape_resource(tenant(), day, deployment_.service, origin_.resource, shaped_);
  resource_id_.add(enter_shape(day, /*is_resource=*/true));
  resource_.add(encode_resource(shaped_.own));
  scope_.add(encode_scope(origin_.scope));
}

void SpanBatch::add_operation(const Span& span, const Operation& operation) {
  pack_labels(span, deployment_, operation, packed_);
  labels_.add(packed_);
  kind_.add(span.kind);
  status_.add(span.status);
  error_.add(operation.error);
  root_.add(!span.parent_span_id);
  entry_.add(is_entry(span));
}

const std::string& SpanBatch::enter_shape(store::Day day, bool is_resource) {
  std::string& id = entered_[{day, shaped_.id}];
  if (!id.empty()) return id;
  id = fmt::format("{:016x}", shaped_.id);
  shapes_.keys.push_back({tenant().name(), day, id});
  shapes_.tenant.add(tenant().name());
  shapes_.day.add(day);
  shapes_.id.add(id);
  shapes_.is_resource.add(is_resource);
  shapes_.attributes.add(shaped_.shared);
  for (const auto& [key, is_array] : shaped_.own_keys->keys) shapes_.own_keys.add_entry(key, is_array ? "a" : "");
  shapes_.own_keys.end_row();
  shapes_.is_open.add(shaped_.own_keys->is_all);
  return id;
}

}  // namespace spanfold::traces
