#include "activity/layout/removal.h"

#include <algorithm>
#include <array>

#include "activity/layout/state.h"
#include "base/error.h"
#include "engine/block.h"
#include "store/catalog.h"
#include "store/store.h"
#include "store/tables.h"

namespace spanfold::activity {
namespace {

struct ErasedBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<int64_t> user{*this, "user_id", "Int64"};
};

std::vector<int64_t> select_ids(store::Reader& reader, const Sql& statement) {
  std::vector<int64_t> ids;
  reader.select(statement, [&](int64_t id) { ids.push_back(id); });
  std::ranges::sort(ids);
  return ids;
}

// Outdated versions and deletions count too, as they are on disk.
void wipe(engine::Engine& shard, const store::Table& table, const Tenant& tenant, const std::vector<int64_t>& users) {
  const Sql theirs(std::string(table.authorship.condition), engine::Params().set("users", users));
  const Sql condition = sql("tenant = {} AND {}", tenant.name(), theirs);
  if (!store::holds_any(shard, table, condition, {})) return;
  store::mutate(shard, table.name, sql("{} WHERE {}", Sql(std::string(table.authorship.change), {}), condition), {});
}

Sql erased_users(const store::Reader& reader) {
  return sql("SELECT user_id FROM {}", reader.from(store::kActivityErasedUsers));
}

// Writes go on meanwhile, and they bring nothing of these users.
void purge_tenant(store::Store& store, const Tenant& tenant) {
  const auto users = removed_users(WriteAccess(store, tenant).reader());
  for (engine::Engine* shard : store.engine().shards()) {
    for (const store::Table* table : store::all_tables()) {
      if (!table->authorship.condition.empty()) wipe(*shard, *table, tenant, users);
    }
  }

  WriteAccess access(store, tenant);
  if (!std::ranges::includes(users, removed_users(access.reader()))) return;
  access.state().purge_due = false;
  access.save_state();
}

Authored count_authored(store::Reader reader, int64_t user) {
  const auto count = [&](std::string_view table) {
    uint64_t rows = 0;
    const Sql theirs = reader.from_latest(table_named(table).stored(), sql("author_id = {} AND NOT deleted", user));
    reader.select(sql("SELECT count() FROM {}", theirs), [&](uint64_t found) { rows = found; });
    return rows;
  };
  return {count("events"), count("issues"), count("merge_requests")};
}

void add_to_suppression_list(WriteAccess access, int64_t user) {
  access.state().purge_due = true;
  access.save_state();
  ErasedBlock block;
  block.tenant.add(access.tenant());
  block.user.add(user);
  access.insert(store::kActivityErasedUsers, block.encode());
}

}  // namespace

Authored erase_user(store::Store& store, const Tenant& tenant, int64_t user, bool dry_run) {
  if (user <= 0) fail(Fault::kInvalid, "{} is no user's id: give the number from GitLab's users table", user);
  const Authored authored = count_authored({store, tenant, {.workload = engine::Workload::kMaintenance}}, user);
  if (dry_run) return authored;
  add_to_suppression_list({store, tenant}, user);
  purge_tenant(store, tenant);
  return authored;
}

void purge(store::Store& store) {
  const engine::Output due = store.engine().run({.sql = "SELECT tenant FROM activity_state FINAL WHERE purge_due"});
  engine::RowReader().each(due.bytes, [&](std::string_view tenant) { purge_tenant(store, Tenant(tenant)); });
}

std::vector<int64_t> removed_users(store::Reader& reader) {
  const Sql deleted = reader.from_latest(table_named("users").stored(), sql("deleted AND id != 0"));
  return select_ids(reader, sql("SELECT id FROM {} UNION DISTINCT {}", deleted, erased_users(reader)));
}

void suppress_removed_users(store::Reader& reader, Rows& rows) {
  const Table& table = rows.table();
  const bool of_namespaces = table.name == "namespaces";
  const bool has_names = of_namespaces || table.name == "users";
  const auto user_column = table.find(of_namespaces ? "owner_id" : has_names ? "id" : "author_id");
  if (!user_column) return;
  // A deleted user may be created again, but an erased one stays nameless.
  const auto users = has_names ? select_ids(reader, erased_users(reader)) : removed_users(reader);
  for (size_t row = 0; row < rows.size(); ++row) {
    if (!std::ranges::binary_search(users, rows[row][*user_column])) continue;
    if (table.is_events()) {
      rows.erase(row);
    } else if (!has_names) {
      rows.at(row, *user_column) = 0;
    } else if (!of_namespaces || rows.text(rows[row][*table.find("type")]) != "Group") {
      for (const auto* name : {of_namespaces ? "path" : "username", "name"})
        rows.at(row, *table.find(name)) = rows.intern("");
    }
  }
}

}  // namespace spanfold::activity
