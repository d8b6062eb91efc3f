#include "store/records.h"

#include <array>

#include "engine/block.h"
#include "store/catalog.h"
#include "store/store.h"

namespace spanfold::store {
namespace {

struct RecordBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Texts key{*this, "key"};
  engine::Values<Timestamp> changed{*this, "changed", "Int64"};
  engine::Texts body{*this, "body"};
};

}  // namespace

std::vector<Record> read_records(Reader& reader, const Table& table, const Sql& condition) {
  std::vector<Record> records;
  reader.select(sql("SELECT key, body FROM {} AND body != 'null' ORDER BY key", reader.from_latest(table, condition)),
                [&](std::string key, std::string_view body) { records.push_back({std::move(key), parse_json(body)}); });
  return records;
}

std::optional<json::value> find_record(Reader& reader, const Table& table, std::string_view key) {
  std::vector<Record> found = read_records(reader, table, sql("key = {}", key));
  return found.empty() ? std::nullopt : std::optional(std::move(found.front().body));
}

void write_records(Store& store, const Tenant& tenant, const Table& table, std::span<const Record> records) {
  if (records.empty()) return;
  RecordBlock block;
  for (const auto& [key, body] : records) {
    block.tenant.add(tenant.name());
    block.key.add(key);
    block.changed.add(now());
    block.body.add(to_text(body));
  }
  store.engine().insert(table.name, std::array{block.encode()});
}

void write_record(Store& store, const Tenant& tenant, const Table& table, const Record& record) {
  write_records(store, tenant, table, {&record, 1});
}

std::vector<Tenant> tenants_in(Store& store, const Table& table, const Sql& condition) {
  std::vector<Tenant> tenants;
  each_row(store.engine(), sql("SELECT DISTINCT tenant FROM {} WHERE {}", Sql::name(table.name), condition).statement(),
           [&](std::string_view name) { tenants.emplace_back(name); });
  return tenants;
}

}  // namespace spanfold::store
