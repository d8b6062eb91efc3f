#include "errors/layout/heirs.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <tuple>

#include "base/log.h"
#include "engine/block.h"
#include "errors/layout/error_table.h"
#include "errors/search/triage.h"
#include "store/catalog.h"
#include "store/records.h"
#include "store/store.h"

namespace spanfold::errors {
namespace {

constexpr size_t kSampledEvents = 16;

struct OldGroup {
  std::set<Fingerprint> today;
  Timestamp last_seen;
};

// Failed spans have no stack, and are grouped as they were.
std::map<Fingerprint, OldGroup> regroup_samples(store::Reader& reader) {
  using Text = std::string_view;
  std::map<Fingerprint, OldGroup> groups;
  Arena arena;
  reader.expect_large_rows();
  reader.select_streaming(
      sql("SELECT fingerprint, time, source, service, type, message, stack, attributes['event.name'] FROM {} LIMIT {} "
          "BY fingerprint",
          from_events(reader, sql("arrived = 0 AND source != 'span_status'")), kSampledEvents),
      [&](Fingerprint stored, Timestamp time, ErrorSource source, Text service, Text type, Text message, Text stack,
          Text name) {
        const std::array attributes{Attribute{"event.name", Value::of_string(name)}};
        const ErrorEvent event = with_plain_stack(
            {.source = source, .type = type, .message = message, .stack = stack, .attributes = attributes}, arena);
        OldGroup& old = groups[stored];
        old.today.insert(fingerprint_of(event, group(service, event)));
        old.last_seen = std::max(old.last_seen, time);
        arena.reset();
      });
  return groups;
}

// Of several old groups that are one today, the one that somebody has decided about goes on, or else the latest.
std::map<Fingerprint, Fingerprint> choose_formers(store::Reader& reader) {
  const std::map<Fingerprint, OldGroup> groups = regroup_samples(reader);
  const std::map<Fingerprint, State> states = triaged_groups(reader, GroupView(reader));
  const auto claim = [&](Fingerprint old) {
    return std::tuple(states.contains(old), old ? groups.at(old).last_seen : kEarliest);
  };
  std::map<Fingerprint, Fingerprint> formers;
  for (const auto& [stored, old] : groups) {
    for (const Fingerprint today : old.today) {
      if (groups.contains(today)) continue;
      Fingerprint& former = formers[today];
      if (old.today.size() == 1 && claim(stored) >= claim(former)) former = stored;
    }
  }
  return formers;
}

struct HeirBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<Fingerprint> fingerprint{*this, "fingerprint", "UInt64"};
  engine::Values<Fingerprint> former{*this, "former", "UInt64"};
};

void name_heirs(store::Store& store, const Tenant& tenant) {
  log::info("finding the error groups of {} under the new rules", tenant.name());
  store::Reader reader(store, tenant, {.workload = engine::Workload::kMaintenance});
  for (const auto& rows : {choose_formers(reader), {{Fingerprint(), Fingerprint()}}}) {
    HeirBlock block;
    for (const auto& [today, former] : rows) {
      block.tenant.add(tenant.name());
      block.fingerprint.add(today);
      block.former.add(former);
    }
    if (!rows.empty()) store.engine().insert(store::kErrorHeirs.name, std::array{block.encode()});
  }
}

}  // namespace

Heirs::Heirs(store::Store& store) {
  const std::vector<Tenant> done = tenants_in(store, store::kErrorHeirs, sql("fingerprint = 0"));
  const Sql is_due = sql("arrived = 0 AND tenant NOT IN {}", done | std::views::transform(&Tenant::name));
  for (const Tenant& tenant : tenants_in(store, store::kErrorEvents, is_due)) name_heirs(store, tenant);
  store::each_row(store.engine(), {.sql = "SELECT tenant, fingerprint, former FROM error_heirs"},
                  [&](std::string_view tenant, uint64_t today, uint64_t former) {
                    old_fingerprints_[Tenant(tenant)][today] = former;
                  });
}

Fingerprint Heirs::group_of(const Tenant& tenant, Fingerprint computed) const {
  const auto own = old_fingerprints_.find(tenant);
  if (own == old_fingerprints_.end()) return computed;
  const auto former = own->second.find(computed.value);
  return former == own->second.end() || former->second == 0 ? computed : Fingerprint{former->second};
}

bool Heirs::was_split_off(const Tenant& tenant, Fingerprint group) const {
  return old_fingerprints_.contains(tenant) && old_fingerprints_.at(tenant).contains(group.value);
}

}  // namespace spanfold::errors
