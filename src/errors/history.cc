#include "errors/history.h"

#include <array>

#include "errors/error_table.h"
#include "store/tiers.h"

namespace spanfold::errors {

std::map<Fingerprint, std::vector<Sighting>> history_of(store::Reader& reader, std::span<const Fingerprint> groups) {
  static constexpr std::array<store::Tier, 1> kTiers{{{"error_versions", std::chrono::days(1)}}};
  if (groups.empty()) return {};
  engine::Params params;
  const std::string sightings = store::select_tiers(reader, Window{}, kTiers,
                                                    {.rollup_sql = R"(
      SELECT fingerprint, version, first_time, last_time FROM $rollup
      WHERE $where AND fingerprint IN {groups:Array(UInt64)})",
                                                     .raw_sql = R"(
      SELECT fingerprint, version, min(time) AS first_time, max(time) AS last_time FROM error_events
      WHERE $where AND fingerprint IN {groups:Array(UInt64)}
      GROUP BY fingerprint, version)",
                                                     .raw_window = events_in},
                                                    params);
  std::map<Fingerprint, std::vector<Sighting>> history;
  reader.select(fmt::format(R"(
      SELECT fingerprint, version, min(first_time) AS first, max(last_time) FROM ({})
      GROUP BY fingerprint, version
      ORDER BY first, version)",
                            sightings),
                params.set("groups", groups),
                [&](Fingerprint fingerprint, std::string version, Timestamp first, Timestamp last) {
                  history[fingerprint].push_back({std::move(version), first, last});
                });
  return history;
}

}  // namespace spanfold::errors
