#include "store/dictionary.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/pieces.h"
#include "store/catalog.h"
#include "store/reader.h"
#include "store/upkeep/erase.h"

namespace spanfold::store {
namespace {

const std::string kSweep = "sweep";

std::vector<EntryKey> find_absent(Store& store, const Table& dictionary, std::span<const EntryKey> keys,
                                  engine::Workload workload) {
  std::set<EntryKey> absent;
  for (const auto some : pieces_of(keys, kMostListedValues)) {
    std::set<Day> days;
    std::set<std::string_view> tenants;
    for (const EntryKey& key : some) {
      days.insert(key.day);
      tenants.insert(key.tenant);
    }
    const Sql present =
        sql("SELECT tenant, day, id FROM {} WHERE toUInt16(day) IN {} AND tenant IN {} AND id IN {} SETTINGS "
            "max_threads = 1",
            Sql::name(dictionary.name), days, tenants, some | std::views::transform(&EntryKey::id));
    for (engine::Engine* shard : store.engine().shards()) {
      std::set<EntryKey> lacking(some.begin(), some.end());
      each_row(*shard, present.statement(workload),
               [&](const std::string& tenant, Day day, const std::string& id) { lacking.erase({tenant, day, id}); });
      absent.merge(lacking);
    }
  }
  return {absent.begin(), absent.end()};
}

// `rows` is what follows FROM.
Sql references_in(const Table& table, const Sql& rows) {
  std::vector<Sql> columns;
  std::ranges::transform(table.references, std::back_inserter(columns), Sql::name);
  return sql("SELECT DISTINCT tenant, arrayJoin([{0}]) AS id FROM (SELECT DISTINCT tenant, {0} FROM {1})",
             join(columns, ", "), rows);
}

std::vector<std::string> find_unused(Reader& reader, const Table& table, const Sql& of_day) {
  std::set<std::string> unused;
  reader.select(sql("SELECT id FROM {}", reader.from(*table.dictionary, of_day)),
                [&](std::string id) { unused.insert(std::move(id)); });
  if (unused.empty()) return {};
  reader.select(references_in(table, reader.from(table, of_day)),
                [&](std::string_view, const std::string& id) { unused.erase(id); });
  return {unused.begin(), unused.end()};
}

}  // namespace

// A sweep that begins after this moment sees the rows, and one that began before has ended.
std::vector<EntryKey> find_lost_entries(Store& store, const Table& dictionary, std::span<const EntryKey> keys) {
  store.leases().await_free(kSweep, 3 * Leases::kTerm);
  return find_absent(store, dictionary, keys, engine::Workload::kIngest);
}

void sweep_dictionary(Store& store, const Eraser& eraser, const Tenant& tenant, const Table& table,
                      const std::stop_token& cancel) {
  Reader reader(store, tenant, {.cancel = cancel, .workload = engine::Workload::kMaintenance});
  std::vector<Day> days;
  reader.select(sql("SELECT DISTINCT day FROM {}", reader.from(*table.dictionary)),
                [&](Day day) { days.push_back(day); });

  for (const Day day : days) {
    const Sql of_day = sql("day = toDate({})", day);
    if (find_unused(reader, table, of_day).empty()) continue;
    Lease sweep(store.leases(), kSweep);
    sweep.hold(std::chrono::hours(1), cancel);
    const std::vector<std::string> unused = find_unused(reader, table, of_day);
    for (const auto some : pieces_of(unused, kMostListedValues)) {
      sweep.check();
      eraser.erase(tenant, {table.dictionary, sql("{} AND id IN {}", of_day, some)});
    }
    store.entry_cache().clear();
  }
}

size_t count_missing_entries(Store& store, const Table& table, Day day, const std::stop_token& cancel) {
  const Sql references = references_in(table, sql("{} WHERE day = toDate({})", Sql::name(table.name), day));
  const auto find_missing = [&] {
    std::vector<EntryKey> keys;
    each_row(store.engine(), references.statement(engine::Workload::kMaintenance, cancel),
             [&](const std::string& tenant, const std::string& id) { keys.push_back({tenant, day, id}); });
    return find_absent(store, *table.dictionary, keys, engine::Workload::kMaintenance);
  };
  // Rows may have been erased, with their entries, between the two statements.
  return find_missing().empty() ? 0 : find_missing().size();
}

}  // namespace spanfold::store
