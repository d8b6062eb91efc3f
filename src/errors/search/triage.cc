#include "errors/search/triage.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "engine/block.h"
#include "errors/search/history.h"
#include "store/store.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

struct Resolution {
  Timestamp time;
  json::array known_versions;

  // Old versions go on failing until they are replaced, and that is no news.
  bool undone_by(const Sighting& sighting) const {
    if (sighting.version.empty()) return sighting.last > time;
    return sighting.first > time && std::ranges::count(known_versions, json::value(sighting.version)) == 0;
  }
};

struct StateRow : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<Fingerprint> fingerprint{*this, "fingerprint", "UInt64"};
  engine::Values<Timestamp> changed{*this, "changed", "Int64"};
  engine::Values<State> state{*this, "state", "Enum8('open' = 0, 'resolved' = 1, 'ignored' = 2)"};
  engine::Texts known_versions{*this, "known_versions"};
};

}  // namespace

std::map<Fingerprint, State> triaged_groups(store::Reader& reader, std::span<const Fingerprint> among) {
  std::map<Fingerprint, State> states;
  std::map<Fingerprint, Resolution> resolutions;
  std::vector<Fingerprint> resolved;
  const Sql rows = reader.from(store::kErrorStates, among.empty() ? sql("true") : sql("fingerprint IN {}", among));
  reader.select(
      sql("SELECT fingerprint, state, changed, known_versions FROM {} ORDER BY changed DESC LIMIT 1 BY fingerprint",
          rows),
      [&](Fingerprint group, State state, Timestamp changed, std::string_view known_versions) {
        if (state != State::kOpen) states[group] = state;
        if (state != State::kResolved) return;
        resolutions[group] = {changed, parse_json(known_versions).as_array()};
        resolved.push_back(group);
      });
  for (const auto& [group, sightings] : history_of(reader, resolved)) {
    if (std::ranges::any_of(sightings, std::bind_front(&Resolution::undone_by, &resolutions.at(group)))) {
      states[group] = State::kRegressed;
    }
  }
  return states;
}

void set_state(store::Store& store, const Tenant& tenant, Fingerprint group, State state, Timestamp time) {
  store::Reader reader(store, tenant);
  const auto history = history_of(reader, {&group, 1});
  if (history.empty()) fail_unknown_group(group);
  json::array versions;
  for (const Sighting& sighting : history.at(group)) versions.emplace_back(sighting.version);

  StateRow row;
  row.tenant.add(tenant.name());
  row.fingerprint.add(group);
  row.changed.add(time);
  row.state.add(state);
  row.known_versions.add(to_text(versions));
  store.engine().insert(store::kErrorStates.name, std::array{row.encode()});
}

void fail_unknown_group(Fingerprint group) {
  fail(Fault::kNotFound, "no error group has the fingerprint {}: its events may be past the retention", group.hex());
}

}  // namespace spanfold::errors
