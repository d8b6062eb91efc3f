#include "store/upkeep/erase.h"

#include <mutex>
#include <set>
#include <utility>

#include "base/periodic.h"
#include "store/catalog.h"
#include "store/reader.h"

namespace spanfold::store {
namespace {

std::set<std::pair<const engine::Engine*, std::string>> replaced_parts(Store& store) {
  // Naming `_state` also lists the parts that are being deleted.
  const engine::Statement statement{
      .sql = "SELECT path FROM system.parts WHERE database = currentDatabase() AND _state IN ('Outdated', 'Deleting')"};
  std::set<std::pair<const engine::Engine*, std::string>> parts;
  for (engine::Engine* node : store.engine().nodes()) {
    each_row(*node, statement, [&](const std::string& path) { parts.emplace(node, path); });
  }
  return parts;
}

// A server looks for parts to delete only every few minutes.
void wake_cleanup(Store& store) {
  const engine::Statement statement{
      .sql = "SELECT DISTINCT table FROM system.parts WHERE database = currentDatabase() AND NOT active"};
  for (engine::Engine* node : store.engine().nodes()) {
    each_row(*node, statement, [&](const std::string& table) { node->run({.sql = "SYSTEM START CLEANUP " + table}); });
  }
}

bool has_detached_parts(Store& store) {
  const engine::Statement statement{.sql =
                                        "SELECT count() FROM system.detached_parts WHERE database = currentDatabase()"};
  return std::ranges::any_of(store.engine().nodes(),
                             [&](engine::Engine* node) { return count_of(*node, statement) > 0; });
}

}  // namespace

uint64_t count_rows(Store& store, const Tenant& tenant, const RowSet& rows, const std::stop_token& cancel) {
  uint64_t count = 0;
  Reader reader(store, tenant, {.cancel = cancel, .workload = engine::Workload::kMaintenance});
  const Table& table = *rows.table;
  reader.select(sql("SELECT count() FROM {}", table.replaces_rows ? reader.from_latest(table, rows.condition)
                                                                  : reader.from(table, rows.condition)),
                [&](uint64_t found) { count = found; });
  return count;
}

Eraser::Eraser(Store& store, std::stop_token cancel)
    : store_(store), cancel_(std::move(cancel)), lease_(store.leases(), "erase") {
  lease_.hold(std::chrono::hours(1), cancel_);
}

void Eraser::erase(const Tenant& tenant, const RowSet& rows) const {
  const Sql condition = sql("tenant = {} AND ({})", tenant.name(), rows.condition);
  for (engine::Engine* shard : store_.engine().shards()) {
    if (holds_any(*shard, *rows.table, condition, cancel_)) {
      lease_.check();
      mutate(*shard, rows.table->name, sql("DELETE WHERE {}", condition), cancel_);
    }
    // The engine keeps a finished mutation's text in a file, and here that text names a person.
    shard->run({R"(KILL MUTATION
                   WHERE database = currentDatabase() AND table = {table:String} AND is_done AND command LIKE '%DELETE%')",
                engine::Params().set("table", rows.table->name)});
  }
}

bool await_removal(Store& store, Duration timeout, const std::stop_token& cancel) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  auto awaited = replaced_parts(store);
  while (!awaited.empty() && std::chrono::steady_clock::now() < deadline) {
    wake_cleanup(store);
    if (!sleep_for(std::chrono::milliseconds(200), cancel)) break;
    const auto present = replaced_parts(store);
    std::erase_if(awaited, [&](const auto& part) { return !present.contains(part); });
  }
  return awaited.empty() && !has_detached_parts(store);
}

}  // namespace spanfold::store
