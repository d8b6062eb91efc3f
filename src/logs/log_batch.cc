#include "logs/log_batch.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/hash.h"
#include "base/json.h"
#include "model/attribute_json.h"
#include "model/conventions.h"
#include "store/tables.h"

namespace spanfold::logs {
namespace {

Uint128 log_identity(const Tenant& tenant, TraceId trace_id, uint64_t id) {
  return hash_fields(tenant.name(), trace_id, id);
}

void find_newest_logs(store::Reader& reader, std::span<const uint32_t> minutes,
                      const std::function<void(Timestamp)>& found) {
  const Sql rows = reader.from(store::kLogs, sql("time >= {} AND intDiv(time, 60000000000) IN {}",
                                                 start_of_minute(std::ranges::min(minutes)), minutes));
  reader.select(sql("SELECT max(time) FROM {} GROUP BY intDiv(time, 60000000000)", rows), found);
}

void find_stored_logs(store::Reader& reader, std::span<const ingest::RowKey> keys,
                      const std::function<void(Uint128)>& found) {
  std::set<TraceId> ids;
  for (const ingest::RowKey& key : keys) ids.insert({key.locator});
  reader.select_streaming(sql("SELECT trace_id, id FROM {}", reader.from(store::kLogs, sql("trace_id IN {}", ids))),
                          [&](TraceId trace_id, uint64_t id) { found(log_identity(reader.tenant(), trace_id, id)); });
}

constexpr ingest::Target kTarget{store::kLogs, Counter::kLogAccepted, Counter::kLogRepeated, find_newest_logs,
                                 find_stored_logs};

// The sender's own word, and else that of the number. Each level has four numbers.
std::string_view severity_of(const LogRecord& record) {
  constexpr auto kLevels = std::to_array<std::string_view>({"TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"});
  const bool has_level = record.severity > 0 && record.severity <= 4 * std::ssize(kLevels);
  return record.severity_text.empty() && has_level ? kLevels.at((record.severity - 1) / 4) : record.severity_text;
}

}  // namespace

LogBatch::LogBatch(Tenant tenant, Duration retention) : Batch(kTarget, std::move(tenant), retention) {}

void LogBatch::add(const LogRecord& record, const Origin& origin) {
  add_resource(origin.resource);
  const auto id = static_cast<uint64_t>(hash_fields(hash_of(record), resource_hash_, record.occurrence));
  const Timestamp time = record.time == kEarliest ? arrival() : record.time;
  add_row({log_identity(tenant(), record.trace_id, id), record.trace_id.value, time, record.time == kEarliest});
  columns_.trace_id.add(record.trace_id);
  columns_.time.add(time);
  columns_.id.add(id);
  columns_.span_id.add(record.span_id);
  columns_.severity.add(severity_of(record));
  columns_.body.add(record.body.text.empty() ? record.event_name : record.body.text);
  columns_.attributes.add(record.attributes);
}

// Records come in runs of one resource.
void LogBatch::add_resource(Attributes resource) {
  const uint64_t hash = hash_of(resource);
  if (std::exchange(resource_hash_, hash) == hash && !keys().empty()) {
    columns_.service.repeat();
    columns_.resource.repeat();
    return;
  }
  columns_.service.add(deployment_of(resource).service);
  columns_.resource.add(to_text(to_typed_json(resource)));
}

}  // namespace spanfold::logs
