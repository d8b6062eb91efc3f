#include "errors/search/history.h"

#include "base/error.h"
#include "errors/layout/error_table.h"
#include "store/rollups/tiers.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

// Any number of rows for each fingerprint, service and version.
Sql sightings_where(store::Reader& reader, const Sql& condition) {
  const auto branch = [](const Sql& from, bool is_raw) {
    return is_raw ? sql(R"(
        SELECT fingerprint, service, version, min(time) AS first_time, max(time) AS last_time,
               min(arrived) AS first_arrival, max(if(arrived = 0, time, least(time, arrived))) AS sure_time
        FROM {} GROUP BY fingerprint, service, version)",
                        from)
                  : sql("SELECT fingerprint, service, version, first_time, last_time, first_arrival, sure_time FROM {}",
                        from);
  };
  return store::select_tiers(reader, Window{}, {store::kErrorVersions},
                             {store::kErrorEvents, events_in, condition, branch});
}

}  // namespace

std::map<Fingerprint, std::vector<Sighting>> history_of(store::Reader& reader, const GroupView& view,
                                                        std::span<const Fingerprint> groups) {
  if (groups.empty()) return {};
  std::map<Fingerprint, std::vector<Sighting>> history;
  reader.select(
      sql(R"(
      SELECT {} AS grouped, service, version, min(first_time) AS first, max(last_time), min(first_arrival), max(sure_time)
      FROM ({})
      GROUP BY grouped, service, version
      ORDER BY first, version)",
          view.group(), sightings_where(reader, all_of({view.members_of(groups), view.counted()}))),
      [&](Fingerprint group, std::string service, std::string version, Timestamp first, Timestamp last,
          Timestamp arrival, Timestamp last_confirmed) {
        history[group].push_back({std::move(service), std::move(version), first, last, arrival, last_confirmed});
      });
  return history;
}

std::vector<Sighting> require_group(store::Reader& reader, const GroupView& view, Fingerprint group) {
  auto history = history_of(reader, view, {&group, 1});
  if (history.empty()) {
    fail(Fault::kNotFound,
         "no error group has the fingerprint {}: its events may be past the retention, or all be echoes", group.hex());
  }
  return std::move(history.at(group));
}

Sql first_sightings(store::Reader& reader, const GroupView& view) {
  return sql(R"(
      SELECT {} AS grouped, min(first_time) AS first_seen, argMin(toString(version), (first_time, toString(version))) AS first_version
      FROM ({}) GROUP BY grouped)",
             view.group(), sightings_where(reader, view.counted()));
}

std::map<std::string, Timestamp> first_errors_by_version(store::Reader& reader, std::string_view service) {
  std::map<std::string, Timestamp> firsts;
  reader.select(sql("SELECT version, min(first_time) FROM ({}) GROUP BY version",
                    sightings_where(reader, sql("service = {}", service))),
                [&](std::string version, Timestamp first) { firsts.emplace(std::move(version), first); });
  return firsts;
}

}  // namespace spanfold::errors
