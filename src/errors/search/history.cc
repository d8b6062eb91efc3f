#include "errors/search/history.h"

#include <array>

#include "errors/layout/error_table.h"
#include "store/rollups/tiers.h"
#include "store/tables.h"

namespace spanfold::errors {

std::map<Fingerprint, std::vector<Sighting>> history_of(store::Reader& reader, std::span<const Fingerprint> groups) {
  if (groups.empty()) return {};
  const auto branch = [](const Sql& from, bool is_raw) {
    return is_raw ? sql(R"(
        SELECT fingerprint, version, min(time) AS first_time, max(time) AS last_time FROM {}
        GROUP BY fingerprint, version)",
                        from)
                  : sql("SELECT fingerprint, version, first_time, last_time FROM {}", from);
  };
  const Sql sightings = store::select_tiers(reader, Window{}, {store::kErrorVersions},
                                            {store::kErrorEvents, events_in, sql("fingerprint IN {}", groups), branch});

  std::map<Fingerprint, std::vector<Sighting>> history;
  reader.select(sql(R"(
      SELECT fingerprint, version, min(first_time) AS first, max(last_time) FROM ({})
      GROUP BY fingerprint, version
      ORDER BY first, version)",
                    sightings),
                [&](Fingerprint fingerprint, std::string version, Timestamp first, Timestamp last) {
                  history[fingerprint].push_back({std::move(version), first, last});
                });
  return history;
}

}  // namespace spanfold::errors
