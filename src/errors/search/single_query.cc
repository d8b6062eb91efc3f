#include "errors/search/single_query.h"

#include <algorithm>
#include <array>

namespace spanfold::errors {
namespace {

using Texts = std::vector<std::string>;
using Counts = std::vector<uint64_t>;

constexpr std::string_view kEveryFigure = R"(
    WITH argMax((type, message, service, caused_by), (time, id)) AS newest,
         sumMap([toString(browser)], [toUInt64(1)]) AS browsers,
         sumMap([toString(url)], [toUInt64(1)]) AS urls,
         sumMap([toString(version)], [toUInt64(1)]) AS versions,
         sumMap([toUInt64(intDiv(time - {origin}, {step}))], [toUInt64(1)]) AS histogram
    SELECT toUInt64({key}) AS key, {group} AS grouped, newest.1, newest.2, newest.3, newest.4,
           count() AS events, uniqExactIf(user, user != '') AS users, min(time), max(time) AS last_seen,
           browsers.1, browsers.2, urls.1, urls.2, versions.1, versions.2, histogram.1, histogram.2
    FROM {events}
    GROUP BY grouped
    HAVING key < {after_key} OR (key = {after_key} AND grouped > {after_group})
    ORDER BY key DESC, grouped
    LIMIT {limit})";

// The values come in order.
Breakdown breakdown_from(const Texts& values, const Counts& counts) {
  std::vector<ValueCount> all;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!values[i].empty()) all.push_back({values[i], counts[i]});
  }
  std::ranges::stable_sort(all, std::greater(), &ValueCount::count);
  const size_t distinct = all.size();
  all.resize(std::min(distinct, Breakdown::kTop));
  return {distinct, all};
}

Counts zero_filled(size_t size, const Counts& places, const Counts& counts) {
  Counts all(size);
  for (size_t i = 0; i < places.size(); ++i) all.at(places[i]) = counts[i];
  return all;
}

}  // namespace

std::pair<Ranking, GroupsByFingerprint> rank_in_one_query(store::Reader& reader, const Search& search,
                                                          const Buckets& buckets, const PageRequest& page) {
  constexpr std::array<std::string_view, 3> kKeys{"last_seen", "events", "users"};
  const Rank after = page.after.value_or(Rank{.key = UINT64_MAX});
  const Sql every_figure =
      sql(kEveryFigure, named("group", search.view().group()), named("origin", buckets.start(0)),
          named("step", buckets.step()), named("key", Sql::name(kKeys[std::to_underlying(page.sort)])),
          named("events", search.from(reader)), named("after_key", after.key), named("after_group", after.fingerprint),
          named("limit", page.limit + 1));

  Ranking ranking;
  GroupsByFingerprint groups;
  reader.select(every_figure,
                [&](uint64_t key, Fingerprint fingerprint, std::string type, std::string message, std::string service,
                    Fingerprint cause, uint64_t count, uint64_t users, Timestamp first, Timestamp last,
                    const Texts& browsers, const Counts& by_browser, const Texts& urls, const Counts& by_url,
                    const Texts& versions, const Counts& by_version, const Counts& steps, const Counts& by_step) {
                  ranking.ranks.push_back({key, fingerprint});
                  check_histograms(std::min(ranking.ranks.size(), page.limit), buckets);
                  groups[fingerprint] = {fingerprint,
                                         std::move(type),
                                         std::move(message),
                                         std::move(service),
                                         count,
                                         users,
                                         first,
                                         last,
                                         breakdown_from(browsers, by_browser),
                                         breakdown_from(urls, by_url),
                                         breakdown_from(versions, by_version),
                                         zero_filled(buckets.size(), steps, by_step)};
                  groups[fingerprint].caused_by = search.view().group_of(cause);
                });
  reader.select(sql("SELECT uniqExact({}) FROM {}", search.view().group(), search.from(reader)),
                [&](uint64_t total) { ranking.total = total; });
  return {std::move(ranking), std::move(groups)};
}

}  // namespace spanfold::errors
