#include "store/records.h"

#include <algorithm>
#include <array>

#include "base/pieces.h"
#include "engine/block.h"
#include "store/catalog.h"
#include "store/store.h"
#include "store/upkeep/erase.h"

namespace spanfold::store {
namespace {

struct RecordBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Texts key{*this, "key"};
  engine::Values<Timestamp> changed{*this, "changed", "Int64"};
  engine::Texts body{*this, "body"};
};

}  // namespace

std::vector<Record> read_records(Reader& reader, const Table& table, const Sql& condition, size_t most) {
  std::vector<Record> records;
  reader.select(sql("SELECT key, body FROM {} AND body != 'null' ORDER BY key LIMIT {}",
                    reader.from_latest(table, condition), most),
                [&](std::string key, std::string_view body) { records.push_back({std::move(key), parse_json(body)}); });
  return records;
}

std::optional<json::value> find_record(Reader& reader, const Table& table, std::string_view key) {
  std::vector<Record> found = read_records(reader, table, sql("key = {}", key));
  return found.empty() ? std::nullopt : std::optional(std::move(found.front().body));
}

void write_records(Store& store, const Tenant& tenant, const Table& table, std::span<const Record> records) {
  if (records.empty()) return;
  // Later than every earlier write, even from a server whose clock is ahead.
  Timestamp changed = now();
  Reader reader(store, tenant, {.workload = engine::Workload::kIngest});
  reader.select(sql("SELECT max(changed) + 1 FROM {}", reader.from(table)),
                [&](Timestamp next) { changed = std::max(changed, next); });
  RecordBlock block;
  for (const auto& [key, body] : records) {
    block.tenant.add(tenant.name());
    block.key.add(key);
    block.changed.add(changed++);
    block.body.add(to_text(body));
  }
  store.engine().insert(table.name, std::array{block.encode()});
}

void write_record(Store& store, const Tenant& tenant, const Table& table, const Record& record) {
  write_records(store, tenant, table, {&record, 1});
}

void sweep_records(Store& store, const Table& table, const Sql& is_expired) {
  const Timestamp cutoff = now() - std::chrono::hours(1);
  const Sql is_due = sql("changed < {} AND (body = 'null' OR {})", cutoff, is_expired);
  const Sql hashed_key = sql("reinterpretAsUInt128(sipHash128(key))");
  for (const Tenant& tenant : tenants_in(store, table, is_due)) {
    Reader reader(store, tenant, {.workload = engine::Workload::kMaintenance});
    std::vector<Uint128> keys;
    reader.select(sql("SELECT {} FROM {} AND {}", hashed_key, reader.from_latest(table), is_due),
                  [&](Uint128 key) { keys.push_back(key); });
    for (const auto some : pieces_of(keys, kMostListedValues))
      Eraser(store).erase(tenant, {&table, sql("{} IN {} AND changed < {}", hashed_key, some, cutoff)});
  }
}

std::vector<Tenant> tenants_in(Store& store, const Table& table, const Sql& condition) {
  std::vector<Tenant> tenants;
  each_row(store.engine(), sql("SELECT DISTINCT tenant FROM {} WHERE {}", Sql::name(table.name), condition).statement(),
           [&](std::string_view name) { tenants.emplace_back(name); });
  return tenants;
}

}  // namespace spanfold::store
