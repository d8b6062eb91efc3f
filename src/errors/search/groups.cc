#include "errors/search/groups.h"

#include <algorithm>

#include "errors/search/figures.h"
#include "errors/search/history.h"
#include "errors/search/single_query.h"
#include "errors/search/triage.h"

namespace spanfold::errors {
namespace {

// What holds whatever the window and the filters.
void add_past(store::Reader& reader, std::span<const Fingerprint> fingerprints, GroupsByFingerprint& groups) {
  if (fingerprints.empty()) return;
  for (const auto& [fingerprint, sightings] : history_of(reader, fingerprints)) {
    groups[fingerprint].first_seen_ever = sightings.front().first;
    groups[fingerprint].first_version = sightings.front().version;
  }
  for (const auto& [fingerprint, state] : triaged_groups(reader, fingerprints)) groups[fingerprint].state = state;
}

GroupsByFingerprint without_events(store::Reader& reader, const Buckets& buckets, Fingerprint fingerprint) {
  const auto history = history_of(reader, {&fingerprint, 1});
  if (history.empty()) fail_unknown_group(fingerprint);
  GroupsByFingerprint groups;
  groups[fingerprint] = {.fingerprint = fingerprint,
                         .last_seen = std::ranges::max(history.at(fingerprint), {}, &Sighting::last).last,
                         .histogram = std::vector<uint64_t>(buckets.size())};
  describe_newest(reader, Search::plan(reader, Window{}), groups);
  return groups;
}

}  // namespace

GroupPage list_groups(store::Reader& reader, const Search& search, const Buckets& buckets, const PageRequest& page) {
  auto [ranking, groups] = reader.uses_rollups() ? std::pair(rank_groups(reader, search, page), GroupsByFingerprint())
                                                 : rank_in_one_query(reader, search, buckets, page);
  GroupPage result{.total = ranking.total};
  if (ranking.ranks.size() > page.limit) {
    ranking.ranks.pop_back();
    result.next = ranking.ranks.back();
  }
  std::vector<Fingerprint> fingerprints;
  fingerprints.reserve(ranking.ranks.size());
  for (const Rank& rank : ranking.ranks) fingerprints.push_back(rank.fingerprint);
  if (reader.uses_rollups()) groups = figures_of(reader, search, buckets, fingerprints);
  add_past(reader, fingerprints, groups);

  for (const Fingerprint fingerprint : fingerprints) {
    // Its events may have been erased between the passes.
    if (groups[fingerprint].count > 0) result.groups.push_back(std::move(groups[fingerprint]));
  }
  return result;
}

Group find_group(store::Reader& reader, const Search& search, const Buckets& buckets, Fingerprint fingerprint) {
  GroupsByFingerprint groups = figures_of(reader, search, buckets, {&fingerprint, 1});
  if (groups.empty()) groups = without_events(reader, buckets, fingerprint);
  add_past(reader, {&fingerprint, 1}, groups);
  return groups.at(fingerprint);
}

}  // namespace spanfold::errors
