#include "activity/layout/writer.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "activity/files/cells.h"
#include "activity/layout/event_block.h"
#include "activity/layout/removal.h"
#include "activity/layout/row_block.h"

namespace spanfold::activity {
namespace {

std::vector<uint32_t> last_row_of_each_key(const Rows& rows) {
  std::vector<uint32_t> order(rows.size());
  std::iota(order.rbegin(), order.rend(), 0);
  const auto key = [&](uint32_t row) { return rows.key(row); };
  std::ranges::stable_sort(order, {}, key);
  order.erase(std::ranges::unique(order, {}, key).begin(), order.end());
  return order;
}

// GitLab may hold several levels for one user and project.
void raise_to_highest_level(Rows& rows) {
  const size_t level = *rows.table().find("access_level");
  std::map<Rows::Key, Cell> highest;
  for (size_t row = 0; row < rows.size(); ++row) {
    Cell& so_far = highest[rows.key(row)];
    rows.at(row, level) = so_far = rows.deleted(row) ? 0 : std::max(so_far, rows[row][level]);
  }
}

void store_rows(WriteAccess& access, Rows& rows, Timestamp version, Timestamp keep_before = kEarliest) {
  if (rows.size() == 0) return;
  const Table& table = rows.table();
  const std::vector<uint32_t> chosen = last_row_of_each_key(rows);
  if (table.name == "project_authorizations") raise_to_highest_level(rows);
  suppress_removed_users(access.reader(), rows);

  // The mark comes first, so that no crash leaves a deleted user's events counted.
  if (table.name == "users" && std::ranges::any_of(chosen, [&](uint32_t row) { return rows.deleted(row); })) {
    access.state().purge_due = true;
    access.save_state();
  }
  if (table.is_events()) {
    std::string block = encode_events(access.reader(), rows, chosen, version, keep_before);
    if (!block.empty()) access.insert(table.stored(), std::move(block));
  } else {
    RowBlock block(rows, access.tenant(), version);
    for (const uint32_t row : chosen) block.add(rows[row], rows.deleted(row));
    access.insert(table.stored(), block.encode());
  }
}

// The deletions of some of the rows that are older than `version`.
Rows find_outdated(store::Reader& reader, const Table& table, Timestamp version, Spared spared) {
  Rows deletions(table);
  std::vector<Cell> cells;
  for (const Column& column : table.columns) cells.push_back(null_cell(column));
  Sql outdated = sql("NOT deleted AND version < {}", version);
  if (table.is_events()) outdated += sql(" AND created_at >= {}", spared.events_before);
  if (spared.reported) outdated += sql(" AND {} < {}", Sql::name(table.key().front().name), kFirstOwnId);
  reader.select(sql("SELECT {} AS first_key, {} AS last_key FROM {} LIMIT 200000", Sql::name(table.key().front().name),
                    Sql::name(table.key().back().name), reader.from_latest(table.stored(), outdated)),
                [&](int64_t first, int64_t last) {
                  cells.front() = first;
                  cells[table.key().size() - 1] = last;
                  deletions.add(cells, /*deleted=*/true);
                });
  return deletions;
}

}  // namespace

void upload_rows(WriteAccess& access, Rows rows, std::optional<Timestamp> given_version) {
  const Timestamp version = access.next_version();
  store_rows(access, rows, given_version.value_or(version));
  // Under a sync, only the worker knows how fresh a table is.
  if (!access.state().is_synced()) access.state().tables[std::string(rows.table().name)].synced_at = version;
  access.save_state();
}

void sync_rows(WriteAccess& access, Rows rows, Timestamp version, Timestamp keep_before) {
  if (version < access.state().tables[std::string(rows.table().name)].swept_before) return;
  store_rows(access, rows, version, keep_before);
}

size_t sweep(WriteAccess& access, const Table& table, Timestamp version, Spared spared) {
  Timestamp& swept_before = access.state().tables[std::string(table.name)].swept_before;
  swept_before = std::max(swept_before, version);
  access.save_state();
  for (size_t count = 0;;) {
    Rows deletions = find_outdated(access.reader(), table, version, spared);
    if (deletions.size() == 0) return count;
    count += deletions.size();
    store_rows(access, deletions, version);
  }
}

}  // namespace spanfold::activity
