#include "traces/layout/pinned_spans.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>

#include "engine/block.h"
#include "ingest/attribute_columns.h"
#include "store/store.h"
#include "store/tables.h"
#include "traces/layout/labels.h"
#include "traces/layout/stored_json.h"
#include "traces/layout/trace_summary.h"

namespace spanfold::traces {
namespace {

class PinnedBlock : public engine::Block {
 public:
  void add(const Tenant& tenant, const StoredSpan& stored) {
    const Span& span = stored.sent;
    const Operation operation = operation_of(span, arena_);
    pack_labels(span, deployment_of(stored.origin->resource), operation, packed_);
    tenant_.add(tenant.name());
    day_.add(store::day_of(span.start));
    trace_id_.add(span.trace_id);
    span_ids_.add(Uint128{span.parent_span_id.value} << 64U | span.span_id.value);
    start_.add(span.start);
    duration_.add(span.duration());
    labels_.add(packed_);
    kind_.add(span.kind);
    status_.add(span.status);
    error_.add(stored.error);
    attributes_.add(span.attributes);
    resource_.add(encode_resource(stored.origin->resource));
    scope_.add(encode_scope(stored.origin->scope));
    status_message_.add(span.status_message);
    extras_.add(encode_extras(span));
    flags_.add(span.flags);
  }

 private:
  Arena arena_;
  std::string packed_;

  engine::Labels tenant_{*this, "tenant"};
  engine::Values<store::Day> day_{*this, "day", "Date"};
  engine::Values<TraceId> trace_id_{*this, "trace_id", "UInt128"};
  engine::Values<Uint128> span_ids_{*this, "span_ids", "UInt128"};
  engine::Values<Timestamp> start_{*this, "start", "Int64"};
  engine::Values<Duration> duration_{*this, "duration", "Int64"};
  engine::Texts labels_{*this, "labels"};
  engine::Values<SpanKind> kind_{*this, "kind", "Int8"};
  engine::Values<SpanStatus> status_{*this, "status", "Int8"};
  engine::Values<bool> error_{*this, "error", "Bool"};
  ingest::AttributeColumns attributes_{*this};
  engine::Labels resource_{*this, "resource"};
  engine::Labels scope_{*this, "scope"};
  engine::Texts status_message_{*this, "status_message"};
  engine::Texts extras_{*this, "extras"};
  engine::Values<uint32_t> flags_{*this, "flags", "UInt32"};
};

std::vector<PinnedTrace> pinned_where(store::Reader& reader, const Sql& condition) {
  std::vector<PinnedTrace> traces;
  reader.select(
      sql(R"(SELECT trace_id, min(start) AS first, max(start + duration) - first, count(), argMin(labels, (bitShiftRight(span_ids, 64) != 0, start, span_id))
                       FROM {} GROUP BY trace_id ORDER BY first DESC, trace_id)",
          reader.from_latest(store::kPinnedSpans, condition)),
      [&](TraceId id, Timestamp start, Duration duration, uint64_t spans, std::string_view packed) {
        const auto labels = unpack_labels(packed);
        traces.push_back({id, start, duration, spans, std::string(labels[0]), std::string(labels[2])});
      });
  return traces;
}

}  // namespace

std::vector<PinnedTrace> pinned_traces(store::Reader& reader) { return pinned_where(reader, sql("true")); }

std::vector<PinnedTrace> pinned_among(store::Reader& reader, std::span<const TraceId> ids) {
  return ids.empty() ? std::vector<PinnedTrace>() : pinned_where(reader, sql("trace_id IN {}", ids));
}

void copy_spans(store::Store& store, store::Reader& reader, std::span<const TraceId> ids) {
  const Sql is_new =
      sql("(trace_id, span_ids, start, duration, labels) NOT IN (SELECT trace_id, span_ids, start, duration, labels "
          "FROM {})",
          reader.from(store::kPinnedSpans, sql("trace_id IN {}", ids)));
  SpanSet::each_piece(reader, all_of({spans_of(locate(reader, ids)), is_new}), [&](SpanSet& piece) {
    PinnedBlock block;
    for (const StoredSpan& span : piece.spans()) block.add(reader.tenant(), span);
    store.engine().insert(store::kPinnedSpans.name, std::array{block.encode()});
  });
}

void add_pinned_spans(store::Reader& reader, const Sql& condition, SpanSet& set) {
  std::vector<StoredSpan>& spans = set.spans();
  const auto had = std::ssize(spans);
  set.load_from(reader, reader.from_latest(store::kPinnedSpans, condition), sql(kPointRead));
  if (std::ssize(spans) == had) return;
  const auto identity = [](const StoredSpan& span) {
    return std::tuple(span.sent.trace_id, span.sent.span_id, span.sent.start, span.sent.end, span.sent.kind,
                      span.service, span.sent.name);
  };
  std::set<decltype(identity(spans.front()))> present;
  std::transform(spans.begin(), spans.begin() + had, std::inserter(present, present.end()), identity);
  spans.erase(std::remove_if(spans.begin() + had, spans.end(),
                             [&](const StoredSpan& span) { return present.contains(identity(span)); }),
              spans.end());
}

}  // namespace spanfold::traces
