#include "activity/removal.h"

#include <algorithm>
#include <array>

#include "activity/state.h"
#include "base/error.h"
#include "engine/block.h"
#include "store/catalog.h"
#include "store/store.h"

namespace spanfold::activity {
namespace {

struct ErasedBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<int64_t> user{*this, "user_id", "Int64"};
};

// Where a user leaves a mark, and how it is wiped.
struct Remains {
  std::string_view table;
  std::string_view condition;
  std::string_view change;
};
constexpr std::array<Remains, 4> kRemains{{
    {"activity_events", "author_id IN {users:Array(Int64)}", "DELETE"},
    {"activity_issues", "author_id IN {users:Array(Int64)}", "UPDATE author_id = 0"},
    {"activity_merge_requests", "author_id IN {users:Array(Int64)}", "UPDATE author_id = 0"},
    {"activity_users", "id IN {users:Array(Int64)} AND (username != '' OR name != '')",
     "UPDATE username = '', name = ''"},
}};

std::vector<int64_t> select_ids(store::Reader& reader, std::string sql) {
  std::vector<int64_t> ids;
  reader.select(std::move(sql), {}, [&](int64_t id) { ids.push_back(id); });
  std::ranges::sort(ids);
  return ids;
}

// Outdated versions and deletions count too, as they are on disk.
void wipe(engine::Engine& shard, const Remains& remains, const engine::Params& params) {
  const std::string where = fmt::format("WHERE tenant = {{tenant:String}} AND {}", remains.condition);
  if (!store::holds_any(shard, remains.table, where, params, {})) return;
  store::mutate(shard, remains.table, fmt::format("{} {}", remains.change, where), params, {});
}

// Writes go on meanwhile, and they bring nothing of these users.
void purge_tenant(store::Store& store, const Tenant& tenant) {
  const auto users = removed_users(WriteAccess(store, tenant).reader());
  const auto params = engine::Params().set("tenant", tenant.name()).set("users", users);
  for (engine::Engine* shard : store.engine().shards()) {
    for (const Remains& remains : kRemains) wipe(*shard, remains, params);
  }
  WriteAccess access(store, tenant);
  if (!std::ranges::includes(users, removed_users(access.reader()))) return;
  access.state().purge_due = false;
  access.save_state();
}

Authored count_authored(store::Reader reader, int64_t user) {
  const auto count = [&](std::string_view table) {
    uint64_t rows = 0;
    reader.select(fmt::format(R"(SELECT count() FROM {} FINAL
                                 WHERE tenant = {{tenant:String}} AND author_id = {{user:Int64}} AND NOT deleted)",
                              table),
                  engine::Params().set("user", user), [&](uint64_t found) { rows = found; });
    return rows;
  };
  return {count("activity_events"), count("activity_issues"), count("activity_merge_requests")};
}

void add_to_suppression_list(WriteAccess access, int64_t user) {
  access.state().purge_due = true;
  access.save_state();
  ErasedBlock block;
  block.tenant.add(access.tenant());
  block.user.add(user);
  access.insert("activity_erased_users", block.encode());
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
  return select_ids(reader, R"(
      SELECT id FROM activity_users FINAL WHERE tenant = {tenant:String} AND deleted AND id != 0
      UNION DISTINCT
      SELECT user_id FROM activity_erased_users WHERE tenant = {tenant:String})");
}

void suppress_removed_users(store::Reader& reader, Rows& rows) {
  const Table& table = rows.table();
  const bool of_users = table.name == "users";
  const auto user_column = table.find(of_users ? "id" : "author_id");
  if (!user_column) return;
  // A deleted user may be created again, but an erased one stays nameless.
  const auto users =
      of_users ? select_ids(reader, "SELECT user_id FROM activity_erased_users WHERE tenant = {tenant:String}")
               : removed_users(reader);
  for (size_t row = 0; row < rows.size(); ++row) {
    if (!std::ranges::binary_search(users, rows[row][*user_column])) continue;
    if (table.is_events()) {
      rows.erase(row);
    } else if (of_users) {
      for (const auto* name : {"username", "name"}) rows.at(row, *table.find(name)) = rows.intern("");
    } else {
      rows.at(row, *user_column) = 0;
    }
  }
}

}  // namespace spanfold::activity
