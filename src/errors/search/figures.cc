#include "errors/search/figures.h"

#include <array>
#include <utility>

#include "base/error.h"
#include "errors/layout/error_table.h"

namespace spanfold::errors {
namespace {

GroupsByFingerprint count_events(store::Reader& reader, const Sql& from, const Buckets& buckets) {
  GroupsByFingerprint groups;
  reader.select(sql(R"(
      SELECT fingerprint, count(), uniqExactIf(user_hash, user_hash != 0), min(time), max(time),
             countResample(0, {}, 1)(toUInt64(intDiv(time - {}, {})))
      FROM {}
      GROUP BY fingerprint
      {})",
                    Sql::number(buckets.size()), buckets.start(0), buckets.step(), from, sql(kPlainScan)),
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

// One scan serves all three. Each grouping set leaves the other two columns empty.
void add_breakdowns(store::Reader& reader, const Sql& from, GroupsByFingerprint& groups) {
  static constexpr std::array kBreakdowns{&Group::browsers, &Group::urls, &Group::versions};
  reader.select(sql(R"(
      WITH groupArraySorted({})((-toInt64(events), concat(browser, url, version))) AS top
      SELECT fingerprint, multiIf(browser != '', 0, url != '', 1, 2) AS key, count(), top.2, top.1
      FROM (SELECT fingerprint, browser, url, version, count() AS events FROM {}
            GROUP BY GROUPING SETS ((fingerprint, browser), (fingerprint, url), (fingerprint, version))
            HAVING concat(browser, url, version) != '')
      GROUP BY fingerprint, key
      {})",
                    Sql::number(Breakdown::kTop), from, sql(kPlainScan)),
                [&](Fingerprint fingerprint, uint8_t key, uint64_t distinct, const std::vector<std::string>& values,
                    const std::vector<int64_t>& negated_counts) {
                  if (!groups.contains(fingerprint)) return;
                  Breakdown& breakdown = groups[fingerprint].*kBreakdowns.at(key);
                  breakdown.distinct = distinct;
                  for (size_t i = 0; i < values.size(); ++i) {
                    breakdown.top.push_back({values[i], static_cast<uint64_t>(-negated_counts[i])});
                  }
                });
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
  const Sql from = search.from(reader, sql("fingerprint IN {}", fingerprints));
  GroupsByFingerprint groups = count_events(reader, from, buckets);
  if (groups.empty()) return {};
  add_breakdowns(reader, from, groups);
  describe_newest(reader, search, groups);
  return groups;
}

void describe_newest(store::Reader& reader, const Search& search, GroupsByFingerprint& groups) {
  std::vector<std::pair<Fingerprint, Timestamp>> newest;
  for (const auto& [fingerprint, group] : groups) newest.emplace_back(fingerprint, group.last_seen);
  reader.select(
      sql("SELECT fingerprint, type, message, service FROM {} ORDER BY id DESC LIMIT 1 BY fingerprint",
          search.from(reader, sql("(fingerprint, time) IN {}", newest))),
      [&](Fingerprint fingerprint, std::string_view type, std::string_view message, std::string_view service) {
        Group& group = groups.at(fingerprint);
        group.type = type;
        group.message = message;
        group.service = service;
      });
}

}  // namespace spanfold::errors
