#include "logs/pinned_logs.h"

#include <array>
#include <optional>

#include "base/size.h"
#include "engine/block.h"
#include "ingest/attribute_columns.h"
#include "store/store.h"
#include "store/tables.h"

namespace spanfold::logs {
namespace {

struct PinnedLogBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<store::Day> day{*this, "day", "Date"};
  engine::Values<TraceId> trace_id{*this, "trace_id", "UInt128"};
  engine::Values<Timestamp> time{*this, "time", "Int64"};
  engine::Values<uint64_t> id{*this, "id", "UInt64"};
  engine::Values<SpanId> span_id{*this, "span_id", "UInt64"};
  engine::Labels severity{*this, "severity"};
  engine::Texts body{*this, "body"};
  engine::Labels service{*this, "service"};
  ingest::AttributeColumns attributes{*this};
  engine::Labels resource{*this, "resource"};
};

}  // namespace

void copy_logs(store::Store& store, store::Reader& reader, std::span<const TraceId> ids) {
  using Text = std::string_view;
  const Sql of_traces = sql("trace_id IN {}", ids);
  const Sql is_new = sql("(trace_id, time, id) NOT IN (SELECT trace_id, time, id FROM {})",
                         reader.from(store::kPinnedLogs, of_traces));
  std::optional<PinnedLogBlock> block(std::in_place);
  const auto flush = [&] {
    if (block->rows() > 0) store.engine().insert(store::kPinnedLogs.name, std::array{block->encode()});
    block.emplace();
  };
  Arena arena;
  reader.select_streaming(
      sql(R"(SELECT day, trace_id, time, id, span_id, severity, body, service, mapKeys(attributes), mapValues(attributes),
                                        attribute_types, resource FROM {})",
          reader.from(store::kLogs, all_of({of_traces, is_new}))),
      [&](store::Day day, TraceId trace_id, Timestamp time, uint64_t id, SpanId span_id, Text severity, Text body,
          Text service, const std::vector<Text>& keys, const std::vector<Text>& values, Text types, Text resource) {
        block->tenant.add(reader.tenant().name());
        block->day.add(day);
        block->trace_id.add(trace_id);
        block->time.add(time);
        block->id.add(id);
        block->span_id.add(span_id);
        block->severity.add(severity);
        block->body.add(body);
        block->service.add(service);
        block->attributes.add(ingest::AttributeColumns::read(keys, values, types, arena));
        block->resource.add(resource);
        arena.reset();
      },
      [&] {
        if (block->bytes() >= 8 * kMiB) flush();
      });
  flush();
}

}  // namespace spanfold::logs
