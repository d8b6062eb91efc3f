#include "sync/installation.h"

#include <thread>

#include <fmt/format.h>

#include "base/error.h"
#include "base/time.h"
#include "sync/requirements.h"
#include "sync/stream.h"

namespace spanfold::sync {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kCreateStream = R"(CREATE SCHEMA IF NOT EXISTS spanfold_sync;

-- The partition that changes go to. As a sequence, it is read without a lock or a snapshot.
CREATE SEQUENCE spanfold_sync.slot MINVALUE 0 MAXVALUE {last_slot} CYCLE;
SELECT nextval('spanfold_sync.slot');

CREATE TABLE spanfold_sync.stream (
    id          bigserial,
    recorded_at timestamptz NOT NULL DEFAULT now(),
    first_key   bigint,
    second_key  bigint,
    slot        smallint NOT NULL,
    synced      boolean NOT NULL DEFAULT false,
    table_name  text NOT NULL,
    operation   text NOT NULL
) PARTITION BY LIST (slot);
CREATE INDEX unsynced ON spanfold_sync.stream (id) WHERE NOT synced;
{partitions}
-- Changes with every batch. A store that doesn't know the mark has missed something.
CREATE TABLE spanfold_sync.position (mark text NOT NULL);
INSERT INTO spanfold_sync.position VALUES (gen_random_uuid());
)";

// GitLab's own role must be able to dump and restore it all. A publication needs the replica identities.
constexpr std::string_view kHandOverStream = R"(
DO $$
DECLARE
    owner regrole := relowner FROM pg_class WHERE oid = 'events'::regclass;
    item record;
BEGIN
    EXECUTE format('ALTER SCHEMA spanfold_sync OWNER TO %s', owner);
    EXECUTE format('ALTER SEQUENCE spanfold_sync.slot OWNER TO %s', owner);
    FOR item IN SELECT oid FROM pg_class WHERE relnamespace = 'spanfold_sync'::regnamespace AND relkind IN ('r', 'p') LOOP
        EXECUTE format('ALTER TABLE %s OWNER TO %s, REPLICA IDENTITY FULL', item.oid::regclass, owner);
    END LOOP;
END $$;
)";

// It runs as its owner, so the application's roles need no grants, and names no column but the key.
// GitLab's migrations look for it beside its table and reset its settings, so it relies on no search path.
// A dump of that schema alone has it without the stream.
constexpr std::string_view kCreateFunction = R"(
DO $install$
DECLARE
    place regnamespace := relnamespace FROM pg_class WHERE oid = to_regclass('{table}');
    owner regrole := relowner FROM pg_class WHERE oid = 'events'::regclass;
BEGIN
    IF place IS NULL THEN RETURN; END IF;
    EXECUTE format($create$
CREATE OR REPLACE FUNCTION %s.spanfold_record_{table}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    IF pg_catalog.to_regclass('spanfold_sync.stream') IS NULL THEN RETURN NULL; END IF;
    IF TG_OP OPERATOR(pg_catalog.=) 'DELETE' OR ({old_key}) OPERATOR(pg_catalog.<>) ({new_key}) THEN
        INSERT INTO spanfold_sync.stream (slot, table_name, operation, {stream_key})
        SELECT last_value, '{table}', 'delete', {old_key} FROM spanfold_sync.slot;
    END IF;
    IF TG_OP OPERATOR(pg_catalog.<>) 'DELETE' THEN
        INSERT INTO spanfold_sync.stream (slot, table_name, operation, {stream_key})
        SELECT last_value, '{table}', pg_catalog.lower(TG_OP), {new_key} FROM spanfold_sync.slot;
    END IF;
    RETURN NULL;
END $$
    $create$, place);
    EXECUTE format('ALTER FUNCTION %s.spanfold_record_{table} OWNER TO %s', place, owner);
END $install$;
)";

// What happened to the table without them is unknown, hence the new mark.
constexpr std::string_view kCreateTriggers = R"(DO $$
BEGIN
    IF to_regclass('{0}') IS NULL THEN RETURN; END IF;
    UPDATE spanfold_sync.position SET mark = gen_random_uuid();
    CREATE OR REPLACE TRIGGER spanfold_sync AFTER INSERT OR UPDATE OR DELETE ON {0}
        FOR EACH ROW EXECUTE FUNCTION spanfold_record_{0}();
    CREATE OR REPLACE TRIGGER spanfold_sync_truncate AFTER TRUNCATE ON {0}
        FOR EACH STATEMENT EXECUTE FUNCTION spanfold_record_{0}();
END $$;
)";

constexpr std::string_view kDropSchema = "DROP SCHEMA IF EXISTS spanfold_sync CASCADE;\n";

std::string create_stream() {
  std::string partitions;
  for (int slot = 0; slot < kSlots; ++slot) {
    partitions += fmt::format(
        "CREATE TABLE spanfold_sync.stream_{0} PARTITION OF spanfold_sync.stream FOR VALUES IN ({0});\n", slot);
  }
  return fmt::format(kCreateStream, fmt::arg("last_slot", kSlots - 1), fmt::arg("partitions", partitions));
}

std::string create_function(const activity::Table& table) {
  return fmt::format(kCreateFunction, fmt::arg("table", table.name), fmt::arg("old_key", key_list(table, "OLD.")),
                     fmt::arg("new_key", key_list(table, "NEW.")),
                     fmt::arg("stream_key", table.key().size() == 1 ? "first_key" : "first_key, second_key"));
}

// The triggers go with their function, wherever their table has moved.
std::string drop_triggers(const activity::Table& table) {
  return fmt::format("DROP FUNCTION IF EXISTS spanfold_record_{} CASCADE;\n", table.name);
}

void run_without_queueing(Postgres& database, std::string_view table, std::string_view sql) {
  constexpr Duration kTimeout = 1min;
  for (const Timestamp deadline = now() + kTimeout;; std::this_thread::sleep_for(500ms)) {
    try {
      return database.transaction([&] { database.run(fmt::format("SET LOCAL lock_timeout = '50ms';\n{}", sql)); });
    } catch (const Error& error) {
      if (error.fault() != Fault::kOverloaded) throw;
      if (now() < deadline) continue;
      fail(Fault::kUnavailable, "other transactions have kept {} locked for a minute: run the command again", table);
    }
  }
}

}  // namespace

void install(Postgres& database) {
  require_for_install(database);
  if (!has_stream(database)) run_without_queueing(database, "spanfold_sync.stream", create_stream());
  run_without_queueing(database, "spanfold_sync.stream", kHandOverStream);
  for (const activity::Table& table : activity::tables()) {
    std::string sql = create_function(table);
    if (!has_triggers(database, table)) sql += fmt::format(kCreateTriggers, table.name);
    run_without_queueing(database, table.name, sql);
  }
}

void uninstall(Postgres& database) {
  for (const activity::Table& table : activity::tables())
    run_without_queueing(database, table.name, drop_triggers(table));
  run_without_queueing(database, "spanfold_sync.stream", kDropSchema);
}

std::string install_script() {
  std::string script = create_stream().append(kHandOverStream);
  for (const activity::Table& table : activity::tables()) {
    script += create_function(table) + fmt::format(kCreateTriggers, table.name);
  }
  return script;
}

std::string uninstall_script() {
  std::string script;
  for (const activity::Table& table : activity::tables()) script += drop_triggers(table);
  return script.append(kDropSchema);
}

}  // namespace spanfold::sync
