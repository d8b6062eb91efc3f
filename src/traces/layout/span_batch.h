#pragma once

#include <optional>
#include <string>

#include "base/arena.h"
#include "base/counters.h"
#include "ingest/batch.h"
#include "model/conventions.h"
#include "model/span.h"
#include "traces/layout/tick.h"

namespace spanfold::traces {

// Turns spans into rows of the span table. What it rejects or repairs is counted in `tally`, which must last until
// the final `add`.
class SpanBatch final : public ingest::Batch, public SpanSink {
 public:
  SpanBatch(Tenant tenant, Duration retention, Tally& tally);

  void set_origin(const Origin& origin) override;
  void add(const Span& span) override { try_add(span); }
  // Says whether the span was taken.
  bool try_add(const Span& span);

 private:
  std::optional<Counter> defect_of(const Span& span) const;
  void add_origin();
  void add_operation(const Span& span, const Operation& operation);
  void add_attributes(Attributes attributes);

  Tally& tally_;
  Origin origin_;
  Deployment deployment_ = deployment_of({});
  bool origin_is_new_ = true;
  Arena arena_;
  std::string type_letters_;

  engine::Values<uint32_t> minute_{*this, "minute", "UInt32"};
  engine::Values<Tick> tick_{*this, "tick", "UInt32"};
  engine::Values<TraceId> trace_id_{*this, "trace_id", "UInt128"};
  engine::Values<SpanId> span_id_{*this, "span_id", "UInt64"};
  engine::Values<SpanId> parent_span_id_{*this, "parent_span_id", "UInt64"};
  engine::Values<Timestamp> start_{*this, "start", "Int64"};
  engine::Values<Duration> duration_{*this, "duration", "Int64"};
  engine::Labels service_{*this, "service"};
  engine::Labels name_{*this, "name"};
  engine::Labels method_{*this, "method"};
  engine::Labels http_status_{*this, "http_status"};
  engine::Labels env_{*this, "env"};
  engine::Labels namespace_{*this, "namespace"};
  engine::Labels version_{*this, "version"};
  engine::Values<SpanKind> kind_{*this, "kind",
                                 "Enum8('internal' = 0, 'server' = 1, 'client' = 2, 'producer' = 3, 'consumer' = 4)"};
  engine::Values<SpanStatus> status_{*this, "status", "Enum8('unset' = 0, 'ok' = 1, 'error' = 2)"};
  engine::Values<bool> error_{*this, "error", "Bool"};
  engine::Values<bool> root_{*this, "root", "Bool"};
  engine::Labels sent_name_{*this, "sent_name"};
  engine::Maps attributes_{*this, "attributes"};
  engine::Labels attribute_types_{*this, "attribute_types"};
  engine::Labels resource_{*this, "resource"};
  engine::Labels scope_{*this, "scope"};
  engine::Texts status_message_{*this, "status_message"};
  engine::Texts extras_{*this, "extras"};
  engine::Values<uint32_t> flags_{*this, "flags", "UInt32"};
};

}  // namespace spanfold::traces
