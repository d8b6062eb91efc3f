#pragma once

#include <string>

#include "sync/postgres.h"

// The stream and its triggers. All but the triggers and their functions is in the schema `spanfold_sync`.
//
// Changing a table's triggers needs a lock that the application's writes would queue behind. So each table has a
// transaction of its own, which gives up at once and tries again. Both commands are harmless when repeated.
namespace spanfold::sync {

void install(Postgres& database);
void uninstall(Postgres& database);

// The same as scripts for psql.
std::string install_script();
std::string uninstall_script();

}  // namespace spanfold::sync
