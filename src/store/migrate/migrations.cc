#include "store/migrate/migrations.h"

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "engine/rows.h"

namespace spanfold::store {
namespace {

int version_of(const EmbeddedFile& file) { return parse_number<int>(file.name.substr(0, file.name.find('_'))).value(); }

// A statement ends with a semicolon at the end of a line that is no comment, or with the script.
void run_script(std::string_view script, const RunStatement& run) {
  std::string statement;
  for (const std::string_view line : split(script, '\n')) {
    if (trim(line).starts_with("--")) continue;
    statement.append(line).append("\n");
    if (trim(line).ends_with(';')) run(std::exchange(statement, {}));
  }
  if (!trim(statement).empty()) run(statement);
}

std::set<int> applied_versions(engine::Engine& engine) {
  engine.run({.sql = R"(
      CREATE TABLE IF NOT EXISTS schema_migrations (version Int32, applied DateTime DEFAULT now())
      ENGINE = ReplacingMergeTree ORDER BY version)"});
  std::set<int> versions;
  engine::RowReader().each(engine.run({.sql = "SELECT version FROM schema_migrations"}).bytes,
                           [&](int version) { versions.insert(version); });
  return versions;
}

}  // namespace

int schema_version() { return version_of(schema_files().back()); }

void migrate(engine::Engine& engine, EmbeddedFiles files, RunStatement run) {
  if (!run) run = [&](std::string sql) { engine.run({.sql = std::move(sql)}); };
  const std::set<int> applied = applied_versions(engine);
  if (!applied.empty() && *applied.rbegin() > version_of(files.back())) {
    fail(Fault::kInvalid, "the store was written by a newer Spanfold (format {}; this one has format {}): upgrade",
         *applied.rbegin(), version_of(files.back()));
  }
  for (const EmbeddedFile& file : files) {
    if (applied.contains(version_of(file))) continue;
    run_script(file.content, run);
    engine.run({"INSERT INTO schema_migrations (version) SELECT {version:Int32}",
                engine::Params().set("version", version_of(file))});
  }
}

}  // namespace spanfold::store
