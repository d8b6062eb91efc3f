#include "alerts/conditions.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/pieces.h"
#include "errors/layout/error_table.h"
#include "errors/search/history.h"
#include "errors/search/triage.h"

namespace spanfold::alerts {
namespace {

using namespace std::chrono_literals;
using errors::Fingerprint;

constexpr Duration kMissedFor = 24h;

void add_silent_groups(store::Reader& reader, const Rule& rule, Timestamp time, SeenGroups& seen, Values& values) {
  if (rule.by.empty()) return void(values.try_emplace("", 0));
  if (!rule.is_below) return;
  const Window lately{time - kMissedFor - rule.window, time};
  if (seen.of_rule != rule.created || seen.by != rule.by) {
    seen = {.of_rule = rule.created, .by = rule.by};
    for (const auto& [hour, groups] : Gauge(reader, rule, lately).in_steps(lately, 1h)) {
      for (const auto& [group, value] : groups) seen.last_seen[group] = Timestamp(1h * (hour + 1));
    }
  }
  for (const auto& [group, value] : values) seen.last_seen[group] = time;
  std::erase_if(seen.last_seen, [&](const auto& group) { return group.second < lately.from; });
  for (const auto& [group, last] : seen.last_seen) values.try_emplace(group, 0);
}

// Late spans are unlikely to double the value of a long window, so one under half its limit is measured once.
bool needs_second_look(const Rule& rule, const Values& values) {
  const auto any = [&](const auto& test) { return std::ranges::any_of(values | std::views::values, test); };
  if (rule.is_below) return any([&](double value) { return rule.is_breached_by(value); });
  return rule.window < 10 * lateness_of(rule) || any([&](double value) { return rule.is_breached_by(2 * value); });
}

// Of the settled events that match.
struct Arrived {
  Timestamp first;
  uint64_t count = 0;
};

std::map<Fingerprint, Arrived> arrivals_where(store::Reader& reader, const errors::Search& search,
                                              const Sql& condition) {
  std::map<Fingerprint, Arrived> groups;
  reader.select(sql("SELECT {} AS grouped, min(arrived), count() FROM {} GROUP BY grouped", search.view().group(),
                    search.from(reader, all_of({condition, errors::is_settled()}))),
                [&](Fingerprint group, Timestamp first, uint64_t count) { groups[group] = {first, count}; });
  return groups;
}

// Those that are younger than the rule, and whose first matching event is news.
std::vector<Fingerprint> new_among(store::Reader& reader, const Rule& rule, const errors::Search& search,
                                   std::span<const Fingerprint> groups, Timestamp since) {
  std::vector<Fingerprint> young;
  for (const auto& [group, sightings] : history_of(reader, search.view(), groups)) {
    if (std::ranges::min(sightings, {}, &errors::Sighting::first_arrival).first_arrival >= rule.created)
      young.push_back(group);
  }
  if (young.empty()) return {};
  std::vector<Fingerprint> found;
  for (const auto& [group, arrived] : arrivals_where(reader, search, search.view().members_of(young))) {
    if (arrived.first >= since) found.push_back(group);
  }
  return found;
}

}  // namespace

Findings evaluate_limit_rule(store::Reader& reader, const Rule& rule, Timestamp time, SeenGroups& seen) {
  const Window latest{time - rule.window, time};
  const Window earlier{latest.from - lateness_of(rule), time - lateness_of(rule)};
  const Gauge gauge(reader, rule, {earlier.from, latest.to});
  const auto is_breach = [&](const auto& entry) { return rule.is_breached_by(entry.second); };

  Values values = gauge.over(latest);
  if (rule.counts()) add_silent_groups(reader, rule, time, seen, values);
  const Values before = needs_second_look(rule, values) ? gauge.over(earlier) : Values();
  Findings findings;
  for (const auto& entry : values) {
    const auto other = before.find(entry.first);
    const bool is_excused = rule.is_below && other != before.end() && !is_breach(*other);
    (is_breach(entry) && !is_excused ? findings.holding : findings.others).insert(entry);
  }
  for (const auto& entry : before) {
    if (!rule.is_below && is_breach(entry)) findings.holding.insert(entry);
  }
  return findings;
}

Findings evaluate_group_rule(store::Reader& reader, const Rule& rule, const std::map<std::string, Alert>& open,
                             Timestamp since, const errors::Heirs& heirs) {
  since = std::max(since, rule.created);
  const auto search = errors::Search::plan(reader, Window{}, rule.filter);
  const std::map<Fingerprint, Arrived> lately = arrivals_where(reader, search, sql("arrived >= {}", since));
  std::vector<Fingerprint> candidates;
  std::vector<Fingerprint> firing;
  firing.reserve(open.size());
  for (const auto& [group, alert] : open) firing.push_back(Fingerprint::from_hex(group).value_or(Fingerprint()));
  for (const auto& [group, arrived] : lately) {
    if (!open.contains(group.hex())) candidates.push_back(group);
  }
  Findings findings;
  if (candidates.empty() && firing.empty()) return findings;

  std::map<Fingerprint, errors::State> states = triaged_groups(reader, search.view());
  const bool wants_new = rule.on == Subject::kNewError;
  std::erase_if(candidates, [&](Fingerprint group) {
    return wants_new ? states[group] != errors::State::kOpen || heirs.was_split_off(reader.tenant(), group)
                     : states[group] != errors::State::kRegressed;
  });
  for (const auto some : pieces_of(candidates, kMostListedValues)) {
    for (const Fingerprint group :
         wants_new ? new_among(reader, rule, search, some, since) : std::vector(some.begin(), some.end()))
      findings.holding[group.hex()] = static_cast<double>(lately.at(group).count);
  }
  // A group that was merged away, has expired or has proved an echo has no history.
  for (const auto some : pieces_of(firing, kMostListedValues)) {
    for (const auto& [group, sightings] : history_of(reader, search.view(), some)) {
      if (states[group] == errors::State::kRegressed || (wants_new && states[group] == errors::State::kOpen))
        findings.holding[group.hex()] = open.at(group.hex()).value;
    }
  }
  return findings;
}

}  // namespace spanfold::alerts
