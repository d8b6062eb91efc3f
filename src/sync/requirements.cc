#include "sync/requirements.h"

#include <fmt/format.h>

#include "base/error.h"
#include "sync/stream.h"

namespace spanfold::sync {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kHasField =
    "EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass(relation) AND attname = field)";

// A table of each `relation` and `field`, without the optional ones that the database lacks.
std::string copied_columns() {
  Names rows;
  for (const activity::Table& table : activity::tables()) {
    for (const activity::Column& column : table.columns) {
      if (column.need != activity::Need::kUnused)
        rows.push_back(fmt::format("('{}', '{}', {}, {})", table.name, column.name, table.is_optional,
                                   column.need == activity::Need::kOptionalInSource));
    }
  }
  return fmt::format(
      R"((SELECT relation, field FROM (VALUES {}) AS known (relation, field, optional_table, optional_field)
                         WHERE {} OR NOT (optional_field OR optional_table AND to_regclass(relation) IS NULL) OFFSET 0) AS copied)",
      fmt::join(rows, ", "), kHasField);
}

Names select_names(Postgres& database, const std::string& sql) {
  Names names;
  for (Postgres::Row& row : database.run(sql)) names.push_back(std::move(row.front()));
  return names;
}

void require_privileges(Postgres& database, const Names& lacking) {
  if (lacking.empty()) return;
  fail(Fault::kForbidden, "the role {} lacks these privileges: {}", database.value("SELECT current_user"),
       fmt::join(lacking, ", "));
}

void require_primary(Postgres& database) {
  if (database.holds("pg_is_in_recovery() OR current_setting('transaction_read_only')::boolean")) {
    fail(Fault::kInvalid, "the database is read-only: connect to the primary, or copy it with `sync run --snapshot`");
  }
}

}  // namespace

void require_tables(Postgres& database) {
  const Names missing = select_names(database, fmt::format(R"(
      SELECT DISTINCT CASE WHEN to_regclass(relation) IS NULL THEN 'the table ' || relation
                           ELSE 'the column ' || relation || '.' || field END
      FROM {}
      WHERE NOT {}
      ORDER BY 1)",
                                                           copied_columns(), kHasField));
  if (missing.empty()) return;
  fail(Fault::kNotFound, "the database {} lacks {} (the search path is {})",
       database.value("SELECT current_database()"), fmt::join(missing, ", "), database.value("SHOW search_path"));
}

void require_for_install(Postgres& database) {
  if (!database.holds("current_setting('server_version_num')::int >= 140000")) {
    fail(Fault::kInvalid, "the triggers need PostgreSQL 14 or later: copy this database with `sync run --snapshot`");
  }
  require_tables(database);
  require_primary(database);
  Names lacking = select_names(database, R"(SELECT format('membership in %s, which owns the tables', relowner::regrole)
                                            FROM pg_class WHERE oid = 'events'::regclass AND NOT pg_has_role(relowner, 'USAGE'))");
  if (!database.holds("has_database_privilege(current_database(), 'CREATE')")) {
    lacking.push_back("CREATE on the database " + database.value("SELECT current_database()"));
  }
  require_privileges(database, lacking);
}

void require_for_snapshot(Postgres& database) {
  require_tables(database);
  require_privileges(database,
                     select_names(database, fmt::format("SELECT DISTINCT 'SELECT on ' || relation FROM {} WHERE NOT "
                                                        "has_column_privilege(relation, field, 'SELECT') ORDER BY 1",
                                                        copied_columns())));
}

void require_for_following(Postgres& database) {
  require_for_snapshot(database);
  require_primary(database);
  if (!has_stream(database)) {
    fail(Fault::kNotFound, "the database has no table spanfold_sync.stream: run `spanfold sync install` first");
  }
  require_privileges(database, select_names(database, fmt::format(R"(
      SELECT privilege || ' on ' || relation
      FROM (SELECT 'spanfold_sync.' || name, privilege
            FROM unnest(ARRAY['stream', 'position', 'slot']) AS name, unnest(ARRAY['SELECT', 'UPDATE']) AS privilege
            UNION ALL
            SELECT 'spanfold_sync.stream_' || slot, privilege
            FROM generate_series(0, {} - 1) AS slot, unnest(ARRAY['SELECT', 'TRUNCATE']) AS privilege
           ) AS needed (relation, privilege)
      WHERE NOT has_table_privilege(relation, privilege))",
                                                                  kSlots)));
  Names unwatched;
  for (const activity::Table& table : activity::tables()) {
    if (!has_triggers(database, table)) unwatched.emplace_back(table.name);
  }
  if (unwatched.empty()) return;
  fail(Fault::kNotFound, "the triggers on {} are missing or disabled: run `spanfold sync install`",
       fmt::join(unwatched, ", "));
}

bool has_stream(Postgres& database) {
  if (!database.holds("to_regnamespace('spanfold_sync') IS NOT NULL")) return false;
  if (!database.holds("has_schema_privilege('spanfold_sync', 'USAGE')")) {
    require_privileges(database, {"USAGE on the schema spanfold_sync"});
  }
  return database.holds("to_regclass('spanfold_sync.stream') IS NOT NULL");
}

bool has_triggers(Postgres& database, const activity::Table& table) {
  return database.holds(R"(count(*) = 2 OR to_regclass($1) IS NULL FROM pg_trigger
                           WHERE tgrelid = to_regclass($1) AND tgfoid = to_regproc('spanfold_record_' || $1) AND tgenabled IN ('O', 'A')
                             AND tgname IN ('spanfold_sync', 'spanfold_sync_truncate'))",
                        {std::string(table.name)});
}

}  // namespace spanfold::sync
