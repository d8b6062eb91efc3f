#include "errors/search/groups.h"

#include <algorithm>

#include "errors/search/figures.h"
#include "errors/search/history.h"
#include "errors/search/ownership.h"
#include "errors/search/single_query.h"
#include "errors/search/triage.h"

namespace spanfold::errors {
namespace {

// What holds whatever the window and the filters.
void add_past(store::Reader& reader, const GroupView& view, std::span<const Fingerprint> fingerprints,
              GroupsByFingerprint& groups) {
  if (fingerprints.empty()) return;
  std::map<Fingerprint, std::vector<Sighting>> history;
  std::map<Fingerprint, State> states;
  std::map<Fingerprint, Ownership> owners;
  reader.in_parallel([&](store::Reader& own) { history = history_of(own, view, fingerprints); },
                     [&](store::Reader& own) {
                       states = triaged_groups(own, view, fingerprints);
                       owners = ownership_of(own, fingerprints);
                     });
  for (const auto& [fingerprint, sightings] : history) {
    Group& group = groups[fingerprint];
    group.first_seen_ever = sightings.front().first;
    group.first_version = sightings.front().version;
    group.state = states[fingerprint];
    group.ownership = owners[fingerprint];
    group.merged = view.merged_into(fingerprint);
  }
}

GroupsByFingerprint without_events(store::Reader& reader, const Search& search, const Buckets& buckets,
                                   Fingerprint fingerprint) {
  const std::vector<Sighting> history = require_group(reader, search.view(), fingerprint);
  GroupsByFingerprint groups;
  groups[fingerprint] = {.fingerprint = fingerprint,
                         .last_seen = std::ranges::max(history, {}, &Sighting::last).last,
                         .histogram = std::vector<uint64_t>(buckets.size())};
  describe_newest(reader, search.unfiltered(), groups);
  return groups;
}

}  // namespace

GroupPage list_groups(store::Reader& reader, const Search& search, const Buckets& buckets, const PageRequest& page) {
  const bool takes_two_passes = reader.uses_rollups() || page.sort == Sort::kFirstSeen;
  auto [ranking, groups] = takes_two_passes ? std::pair(rank_groups(reader, search, page), GroupsByFingerprint())
                                            : rank_in_one_query(reader, search, buckets, page);
  GroupPage result{.total = ranking.total};
  if (ranking.ranks.size() > page.limit) {
    ranking.ranks.pop_back();
    result.next = ranking.ranks.back();
  }
  std::vector<Fingerprint> fingerprints;
  fingerprints.reserve(ranking.ranks.size());
  for (const Rank& rank : ranking.ranks) fingerprints.push_back(rank.fingerprint);
  if (takes_two_passes) groups = figures_of(reader, search, buckets, fingerprints);
  add_past(reader, search.view(), fingerprints, groups);

  for (const Fingerprint fingerprint : fingerprints) {
    // Its events may have been erased between the passes.
    if (groups[fingerprint].count > 0) result.groups.push_back(std::move(groups[fingerprint]));
  }
  return result;
}

Group find_group(store::Reader& reader, const Search& search, const Buckets& buckets, Fingerprint fingerprint) {
  fingerprint = search.view().group_of(fingerprint);
  GroupsByFingerprint groups = figures_of(reader, search, buckets, {&fingerprint, 1});
  if (groups.empty()) groups = without_events(reader, search, buckets, fingerprint);
  add_past(reader, search.view(), {&fingerprint, 1}, groups);
  return groups.at(fingerprint);
}

}  // namespace spanfold::errors
