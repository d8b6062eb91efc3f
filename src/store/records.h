#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "store/reader.h"

// Small things that people or jobs set and change, each as JSON under a key. The latest write wins.
namespace spanfold::store {

struct Record {
  std::string key;
  json::value body;  // Written as null, it removes the record.
};

// In the order of their keys. A condition may look at `key`.
std::vector<Record> read_records(Reader& reader, const Table& table, const Sql& condition = sql("true"),
                                 size_t most = INT64_MAX);
std::optional<json::value> find_record(Reader& reader, const Table& table, std::string_view key);

// On return they are on disk.
void write_records(Store& store, const Tenant& tenant, const Table& table, std::span<const Record> records);
void write_record(Store& store, const Tenant& tenant, const Table& table, const Record& record);

// Deletes what is left of removed records, and the records that meet `is_expired`, in all tenants.
void sweep_records(Store& store, const Table& table, const Sql& is_expired = sql("false"));

// Those that have rows in a table, of any shape, that meet a condition.
std::vector<Tenant> tenants_in(Store& store, const Table& table, const Sql& condition = sql("true"));

}  // namespace spanfold::store
