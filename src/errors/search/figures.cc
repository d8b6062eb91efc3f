#include "errors/search/figures.h"

#include <array>
#include <utility>

#include "base/error.h"
#include "errors/layout/error_table.h"

namespace spanfold::errors {
namespace {

GroupsByFingerprint count_events(store::Reader& reader, const Sql& group, const Sql& from, const Buckets& buckets) {
  GroupsByFingerprint groups;
  reader.select(sql(R"(
      SELECT {} AS grouped, count(), uniqExactIf(user_hash, user_hash != 0), min(time), max(time),
             countResample(0, {}, 1)(toUInt64(intDiv(time - {}, {})))
      FROM {}
      GROUP BY grouped
      {})",
                    group, Sql::number(buckets.size()), buckets.start(0), buckets.step(), from, sql(kPlainScan)),
                [&](Fingerprint fingerprint, uint64_t count, uint64_t users, Timestamp first, Timestamp last,
                    std::vector<uint64_t> histogram) {
                  groups[fingerprint] = {.fingerprint = fingerprint,
                                         .count = count,
                                         .users = users,
                                         .first_seen = first,
                                         .last_seen = last,
                                         .histogram = std::move(histogram)};
                });
  return groups;
}

using Breakdowns = std::map<std::pair<Fingerprint, size_t>, Breakdown>;
constexpr std::array kBreakdowns{&Group::browsers, &Group::urls, &Group::versions};

// One scan serves all three. Each grouping set leaves the other two columns empty.
Breakdowns break_down(store::Reader& reader, const Sql& group, const Sql& from) {
  Breakdowns breakdowns;
  reader.select(sql(R"(
      WITH groupArraySorted({})((-toInt64(events), concat(browser, url, version))) AS top
      SELECT grouped, multiIf(browser != '', 0, url != '', 1, 2) AS key, count(), top.2, top.1
      FROM (SELECT {} AS grouped, browser, url, version, count() AS events FROM {}
            GROUP BY GROUPING SETS ((grouped, browser), (grouped, url), (grouped, version))
            HAVING concat(browser, url, version) != '')
      GROUP BY grouped, key
      {})",
                    Sql::number(Breakdown::kTop), group, from, sql(kPlainScan)),
                [&](Fingerprint fingerprint, uint8_t key, uint64_t distinct, const std::vector<std::string>& values,
                    const std::vector<int64_t>& negated_counts) {
                  Breakdown& breakdown = breakdowns[{fingerprint, key}];
                  breakdown.distinct = distinct;
                  for (size_t i = 0; i < values.size(); ++i) {
                    breakdown.top.push_back({values[i], static_cast<uint64_t>(-negated_counts[i])});
                  }
                });
  return breakdowns;
}

}  // namespace

void check_histograms(size_t groups, const Buckets& buckets) {
  constexpr size_t kMostPoints = 1'500'000;
  if (groups * buckets.size() > kMostPoints) {
    fail(Fault::kInvalid, "the histograms would have over {} points: lengthen `step` or lower `limit`", kMostPoints);
  }
}

GroupsByFingerprint figures_of(store::Reader& reader, const Search& search, const Buckets& buckets,
                               std::span<const Fingerprint> fingerprints) {
  if (fingerprints.empty() || buckets.size() == 0) return {};
  check_histograms(fingerprints.size(), buckets);
  reader.use_raw();
  const Sql group = search.view().group();
  const Sql from = search.from(reader, search.view().members_of(fingerprints));
  GroupsByFingerprint groups;
  Breakdowns breakdowns;
  reader.in_parallel(
      [&](store::Reader& own) {
        groups = count_events(own, group, from, buckets);
        if (!groups.empty()) describe_newest(own, search, groups);
      },
      [&](store::Reader& own) { breakdowns = break_down(own, group, from); });
  for (auto& [place, breakdown] : breakdowns) {
    if (groups.contains(place.first)) groups[place.first].*kBreakdowns.at(place.second) = std::move(breakdown);
  }
  return groups;
}

void describe_newest(store::Reader& reader, const Search& search, GroupsByFingerprint& groups) {
  const GroupView& view = search.view();
  std::vector<std::pair<Fingerprint, Timestamp>> newest;
  for (const auto& [fingerprint, group] : groups) {
    newest.emplace_back(fingerprint, group.last_seen);
    for (const Fingerprint member : view.merged_into(fingerprint)) newest.emplace_back(member, group.last_seen);
  }
  reader.select(
      sql("SELECT {} AS grouped, type, message, service, caused_by FROM {} ORDER BY id DESC LIMIT 1 BY grouped",
          view.group(), search.from(reader, sql("(fingerprint, time) IN {}", newest))),
      [&](Fingerprint fingerprint, std::string_view type, std::string_view message, std::string_view service,
          Fingerprint cause) {
        Group& group = groups.at(fingerprint);
        group.type = type;
        group.message = message;
        group.service = service;
        group.caused_by = view.group_of(cause);
      });
}

}  // namespace spanfold::errors
