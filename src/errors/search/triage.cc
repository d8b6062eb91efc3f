#include "errors/search/triage.h"

#include <algorithm>
#include <set>

#include "base/json.h"
#include "engine/block.h"
#include "errors/search/history.h"
#include "store/store.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

struct Resolution {
  Timestamp time;
  json::array old_versions;

  // Old versions go on failing until they are replaced, and that is no news.
  bool undone_by(const Sighting& sighting) const {
    return sighting.last_confirmed > time &&
           (sighting.version.empty() || std::ranges::count(old_versions, json::value(sighting.version)) == 0);
  }
};

// Those that the group has, and those that its service was seen in before the last of them.
std::set<std::string> old_versions_of(store::Reader& reader, const std::vector<Sighting>& history,
                                      const FirstSpans& first_spans) {
  std::map<std::string, std::set<std::string>> by_service;
  for (const Sighting& sighting : history) {
    if (!sighting.version.empty()) by_service[sighting.service].insert(sighting.version);
  }
  std::set<std::string> old;
  for (const auto& [service, versions] : by_service) {
    std::map<std::string, Timestamp> firsts = first_spans(service);
    for (const auto& [version, time] : first_errors_by_version(reader, service)) {
      Timestamp& first = firsts.try_emplace(version, time).first->second;
      first = std::min(first, time);
    }
    Timestamp latest;
    for (const std::string& version : versions) latest = std::max(latest, firsts[version]);
    for (const auto& [version, first] : firsts) {
      if (first < latest || versions.contains(version)) old.insert(version);
    }
  }
  return old;
}

struct StateRow : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<Fingerprint> fingerprint{*this, "fingerprint", "UInt64"};
  engine::Values<Timestamp> changed{*this, "changed", "Int64"};
  engine::Values<State> state{*this, "state", "Enum8('open' = 0, 'resolved' = 1, 'ignored' = 2)"};
  engine::Texts known_versions{*this, "known_versions"};
};

}  // namespace

std::map<Fingerprint, State> triaged_groups(store::Reader& reader, const GroupView& view,
                                            std::span<const Fingerprint> among) {
  std::map<Fingerprint, State> states;
  std::map<Fingerprint, Resolution> resolutions;
  std::vector<Fingerprint> resolved;
  const Sql rows = reader.from(store::kErrorStates, among.empty() ? sql("true") : sql("fingerprint IN {}", among));
  reader.select(
      sql("SELECT fingerprint, state, changed, known_versions FROM {} ORDER BY changed DESC LIMIT 1 BY fingerprint",
          rows),
      [&](Fingerprint group, State state, Timestamp changed, std::string_view known_versions) {
        if (view.group_of(group) != group) return;
        if (state != State::kOpen) states[group] = state;
        if (state != State::kResolved) return;
        resolutions[group] = {changed, parse_json(known_versions).as_array()};
        resolved.push_back(group);
      });
  for (const auto& [group, sightings] : history_of(reader, view, resolved)) {
    if (std::ranges::any_of(sightings, std::bind_front(&Resolution::undone_by, &resolutions.at(group)))) {
      states[group] = State::kRegressed;
    }
  }
  return states;
}

void set_state(store::Store& store, const Tenant& tenant, Fingerprint group, State state, const FirstSpans& first_spans,
               Timestamp time) {
  store::Reader reader(store, tenant);
  const std::vector<Sighting> history = require_group(reader, GroupView(reader, /*with_echoes=*/true), group);
  const std::set<std::string> old =
      state == State::kResolved ? old_versions_of(reader, history, first_spans) : std::set<std::string>();

  StateRow row;
  row.tenant.add(tenant.name());
  row.fingerprint.add(group);
  row.changed.add(time);
  row.state.add(state);
  row.known_versions.add(to_text(json::array(old.begin(), old.end())));
  store.engine().insert(store::kErrorStates.name, std::array{row.encode()});
}

}  // namespace spanfold::errors
