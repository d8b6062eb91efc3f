#include "store/progress.h"

#include <re2/re2.h>

#include "store/catalog.h"

namespace spanfold::store {

// The engine shows a statement with its values filled in, and each of a Reader's has its tenant's condition. A value
// can't pass for that, since its quotes are escaped.
Progress read_progress(Store& store, const Tenant& tenant) {
  std::string quoted = tenant.name();
  RE2::GlobalReplace(&quoted, "'", R"(\\')");
  const Sql running = sql(R"(
      SELECT sum(read_rows), sum(greatest(read_rows, total_rows_approx)) FROM system.processes
      WHERE is_initial_query AND query_kind = 'Select' AND currentDatabase() IN (current_database, current_database || '_local')
        AND multiSearchAny(query, [{}, {}]))",
                          fmt::format("tenant = '{}'", quoted), fmt::format("tenant = _CAST('{}'", quoted));
  Progress progress;
  for (engine::Engine* node : store.engine().nodes()) {
    each_row(*node, running.statement(engine::Workload::kControl), [&](uint64_t read, uint64_t total) {
      progress.rows_read += read;
      progress.rows_to_read += total;
    });
  }
  return progress;
}

}  // namespace spanfold::store
