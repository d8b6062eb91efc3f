#include "logs/pinned_logs.h"

#include <array>
#include <optional>

#include "base/size.h"
#include "logs/log_columns.h"
#include "store/store.h"
#include "store/tables.h"

namespace spanfold::logs {
namespace {

struct PinnedLogBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<store::Day> day{*this, "day", "Date"};
  LogColumns log{*this};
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
        block->log.trace_id.add(trace_id);
        block->log.time.add(time);
        block->log.id.add(id);
        block->log.span_id.add(span_id);
        block->log.severity.add(severity);
        block->log.body.add(body);
        block->log.service.add(service);
        block->log.attributes.add(ingest::AttributeColumns::read(keys, values, types, arena));
        block->log.resource.add(resource);
        arena.reset();
      },
      [&] {
        if (block->bytes() >= 8 * kMiB) flush();
      });
  flush();
}

}  // namespace spanfold::logs
