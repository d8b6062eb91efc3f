#pragma once

#include "activity/layout/tables.h"
#include "sync/postgres.h"

// What a command needs of the database. Each check throws one Error that names all that is missing.
namespace spanfold::sync {

void require_tables(Postgres& database);

// These include the tables.
void require_for_install(Postgres& database);
void require_for_snapshot(Postgres& database);
void require_for_following(Postgres& database);

// Whether the stream exists. Throws if this role may not look at it.
bool has_stream(Postgres& database);
// Whether the table's changes reach the stream, or it is absent.
bool has_triggers(Postgres& database, const activity::Table& table);

}  // namespace spanfold::sync
