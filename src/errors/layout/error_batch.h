#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/arena.h"
#include "base/counters.h"
#include "errors/grouping/fingerprint.h"
#include "ingest/attribute_columns.h"
#include "ingest/batch.h"
#include "model/error_event.h"

namespace spanfold::errors {

// Finds other reports of one occurrence, whose times differ: a log of a span's exception, or a Sentry event that was
// stamped anew. A row is not stored if its `counterpart` is a stored row's `alias`. Both are 0 where there can be none.
struct Aliases {
  uint64_t alias = 0;
  uint64_t counterpart = 0;
  ErrorSource source{};
};

class Heirs;
class MapLibrary;

// What grouping draws on besides an event itself. Either may be null.
struct GroupingContext {
  MapLibrary* maps = nullptr;
  const Heirs* heirs = nullptr;
};

// Groups errors and turns them into rows of the error table. What it rejects or repairs is counted in `tally`, which
// must last until the final `add`. Adding throws kTooLarge past the size of any real request.
class ErrorBatch final : public ingest::Batch, public ErrorSink {
 public:
  ErrorBatch(Tenant tenant, Duration retention, Tally& tally, GroupingContext context = {});

  void add(const ErrorEvent& event, const Origin& origin) override;
  // False for a span whose errors would be too large even in a request of their own.
  static bool can_hold_errors_of(const Span& span, const Origin& origin);
  // Adds the span's errors, if it has any.
  void add_errors_of(const Span& span, const Origin& origin);

  // One for each row.
  std::span<const Aliases> aliases() const { return aliases_; }

 private:
  void inherit(uint64_t bytes);
  void add_event(const ErrorEvent& sent, uint64_t id, Attributes resource);
  void add_context(Attributes attributes, Attributes resource);

  Tally& tally_;
  GroupingContext context_;
  Arena arena_;
  std::vector<Aliases> aliases_;
  uint64_t inherited_bytes_ = 0;

  engine::Values<Fingerprint> fingerprint_{*this, "fingerprint", "UInt64"};
  engine::Values<Timestamp> time_{*this, "time", "Int64"};
  engine::Values<Timestamp> arrived_{*this, "arrived", "Int64"};
  engine::Values<uint64_t> id_{*this, "id", "UInt64"};
  engine::Values<uint64_t> alias_{*this, "alias", "UInt64"};
  engine::Values<ErrorSource> source_{*this, "source",
                                      "Enum8('span_event' = 0, 'span_status' = 1, 'log' = 2, 'sentry' = 3)"};
  engine::Labels service_{*this, "service"};
  engine::Labels env_{*this, "env"};
  engine::Labels version_{*this, "version"};
  engine::Labels browser_{*this, "browser"};
  engine::Labels url_{*this, "url"};
  engine::Labels type_{*this, "type"};
  engine::Texts user_{*this, "user"};
  engine::Values<uint64_t> user_hash_{*this, "user_hash", "UInt64"};
  engine::Texts message_{*this, "message"};
  engine::Texts stack_{*this, "stack"};
  engine::Texts mapping_{*this, "mapping"};
  engine::Values<TraceId> trace_id_{*this, "trace_id", "UInt128"};
  engine::Values<SpanId> span_id_{*this, "span_id", "UInt64"};
  ingest::AttributeColumns attributes_{*this};
  engine::Labels resource_{*this, "resource"};
};

}  // namespace spanfold::errors
