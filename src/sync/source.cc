#include "sync/source.h"

#include <set>

#include <fmt/format.h>

#include "base/size.h"
#include "base/text.h"

namespace spanfold::sync {
namespace {

constexpr size_t kPieceBytes = 4 * kMiB;

// Runs `SELECT the copied columns REST`. An optional table that is absent has no rows.
Batch read_rows(Postgres& database, const activity::Table& table, std::string_view rest) {
  std::set<std::string, std::less<>> present;
  for (const Postgres::Row& row :
       database.run("SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1)", {std::string(table.name)}))
    present.insert(row.front());
  if (present.empty() && table.is_optional) return {};

  std::vector<std::string_view> names;
  std::vector<std::string> selected;
  std::vector<std::string_view> texts;
  for (const activity::Column& column : table.columns) {
    if (column.need == activity::Need::kUnused ||
        (column.need == activity::Need::kOptionalInSource && !present.contains(column.name)))
      continue;
    names.push_back(column.name);
    const bool is_text = column.type == activity::Type::kText;
    selected.push_back(is_text ? fmt::format("left({0}::text, 4096) AS {0}", column.name) : std::string(column.name));
    if (is_text) texts.push_back(column.name);
  }
  // GitLab may hold several access levels for one user and project, of which the highest counts.
  const std::string distinct = table.key().size() == 1 ? "" : fmt::format("DISTINCT ON ({})", key_list(table));
  // Quotes keep the spaces around a text.
  const std::string quoting = texts.empty() ? "" : fmt::format(", FORCE_QUOTE ({})", fmt::join(texts, ", "));

  Batch batch{.columns = fmt::to_string(fmt::join(names, ","))};
  size_t last_row_bytes = 0;
  database.copy_out(fmt::format("COPY (SELECT {} {} {}) TO STDOUT (FORMAT csv{})", distinct, fmt::join(selected, ", "),
                                rest, quoting),
                    [&](std::string_view row) {
                      if (batch.pieces.empty() || batch.pieces.back().size() > kPieceBytes) batch.pieces.emplace_back();
                      batch.pieces.back() += row;
                      last_row_bytes = row.size();
                      ++batch.rows;
                    });
  if (batch.rows == 0) return batch;

  const std::string_view piece = batch.pieces.back();
  const auto fields = split(piece.substr(piece.size() - last_row_bytes), ',');
  for (size_t i = 0; i < table.key().size(); ++i)
    batch.last_key.push_back(parse_number<int64_t>(trim(fields[i])).value());
  return batch;
}

std::string order_of(const activity::Table& table) {
  return table.key().size() == 1 ? key_list(table)
                                 : fmt::format("{}, {} DESC", key_list(table), table.columns.back().name);
}

}  // namespace

Batch read_next_rows(Postgres& database, const activity::Table& table, const Key& after, size_t limit) {
  const std::string key = key_list(table);
  const std::string onward = after.empty() ? "" : fmt::format("AND ({}) > ({})", key, fmt::join(after, ", "));
  return read_rows(database, table,
                   fmt::format("FROM {} WHERE ({}) IS NOT NULL {} ORDER BY {} LIMIT {}", table.name, key, onward,
                               order_of(table), limit));
}

Batch read_changed_rows(Postgres& database, const activity::Table& table, const Changes& changes) {
  Batch batch =
      read_rows(database, table,
                fmt::format(R"(, CASE WHEN found.{first} IS NULL THEN 'delete' END
                     FROM (SELECT DISTINCT {key} FROM unnest('{first_keys}'::bigint[], '{second_keys}'::bigint[]) AS keys ({key})
                           WHERE ({key}) IS NOT NULL) AS changed
                     LEFT JOIN {table} AS found USING ({key}) ORDER BY {order})",
                            fmt::arg("first", table.key().front().name), fmt::arg("key", key_list(table)),
                            fmt::arg("first_keys", changes.first_keys), fmt::arg("second_keys", changes.second_keys),
                            fmt::arg("table", table.name), fmt::arg("order", order_of(table))));
  batch.columns += ",operation";
  return batch;
}

Timestamp oldest_event(Postgres& database) {
  const std::string seconds = database.value(
      "SELECT extract(epoch FROM coalesce(min(created_at), now())) FROM events WHERE isfinite(created_at)");
  return parse_time(seconds, kEarliest).value_or(kEarliest);
}

double fraction_before(Postgres& database, const activity::Table& table, const Key& key) {
  const std::string fraction = database.value(
      fmt::format("SELECT ({0}::numeric - min({1})) / greatest(max({1})::numeric - min({1}), 1) FROM {2}", key.front(),
                  table.key().front().name, table.name));
  return std::clamp(parse_number<double>(fraction).value_or(1), 0.0, 1.0);
}

}  // namespace spanfold::sync
