#include "errors/search/ranking.h"

#include <algorithm>
#include <array>

#include "errors/layout/error_table.h"
#include "errors/search/history.h"
#include "store/rollups/tiers.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

constexpr std::string_view kUserCount = "uniqExactIf(user_hash, user_hash != 0)";

// A rank as one number, whose ascending order is the list's.
Uint128 pack(Rank rank) { return Uint128{~rank.key} << 64 | rank.fingerprint.value; }
Rank unpack(Uint128 place) { return {~static_cast<uint64_t>(place >> 64), {static_cast<uint64_t>(place)}}; }

// `keys` selects `grouped` and a `key` for each group. One scan of them gives both the total and the page.
Ranking first_ranks(store::Reader& reader, const Sql& keys, const PageRequest& page) {
  Ranking ranking;
  reader.select(sql(R"(
      WITH bitShiftLeft(toUInt128(bitNot(toUInt64(key))), 64) + grouped AS place
      SELECT count(), groupArraySortedIf({})(place, place > {}) FROM ({})
      {})",
                    Sql::number(page.limit + 1), page.after ? pack(*page.after) : 0, keys, sql(kPlainScan)),
                [&](uint64_t total, const std::vector<Uint128>& places) {
                  ranking.total = total;
                  for (const Uint128 place : places) ranking.ranks.push_back(unpack(place));
                });
  return ranking;
}

Sql raw_keys(store::Reader& reader, const Search& search, const Sql& key, const Sql& condition = sql("true")) {
  reader.use_raw();
  return sql("SELECT {} AS grouped, {} AS key FROM {} GROUP BY grouped", search.view().group(), key,
             search.from(reader, condition));
}

// The count or the last time of each group.
Sql keys_by_events(store::Reader& reader, const Search& search, bool by_count) {
  const Sql of_events = by_count ? sql("count()") : sql("max(time)");
  const Sql of_days = by_count ? sql("sum(event_count)") : sql("max(last_time)");
  const store::Tiers tiers{store::kErrorsDaily};
  if (!search.fits_rollup() || store::split_window(search.window(), tiers).front().empty())
    return raw_keys(reader, search, of_events);

  // Each branch groups for itself, since a cluster would send a subquery's rows to one node.
  const auto branch = [&](const Sql& from, bool is_raw) {
    return sql("SELECT fingerprint, {} AS value FROM {} GROUP BY fingerprint", is_raw ? of_events : of_days, from);
  };
  const Sql rows =
      store::select_tiers(reader, search.window(), tiers, {store::kErrorEvents, events_in, search.filter(), branch});
  const Sql total = by_count ? sql("sum(value)") : sql("max(value)");
  return sql("SELECT {} AS grouped, {} AS key FROM ({}) GROUP BY grouped", search.view().group(), total, rows);
}

Ranking rank_by_events(store::Reader& reader, const Search& search, const PageRequest& page) {
  return first_ranks(reader, keys_by_events(reader, search, page.sort == Sort::kCount), page);
}

Ranking rank_by_first_seen(store::Reader& reader, const Search& search, const PageRequest& page) {
  const Sql keys = sql("SELECT grouped, first_seen AS key FROM ({}) WHERE grouped IN (SELECT grouped FROM ({}))",
                       first_sightings(reader, search.view()), keys_by_events(reader, search, /*by_count=*/true));
  return first_ranks(reader, keys, page);
}

// A group has no more users than events. So if the page, taken from the biggest groups alone, ends with more users
// than the smallest of those has events, no other group can be on it.
Ranking rank_by_users(store::Reader& reader, const Search& search, const PageRequest& page) {
  const size_t candidates = 100 + 4 * page.limit;
  Ranking biggest = rank_by_events(reader, search, {.sort = Sort::kCount, .limit = candidates});
  if (biggest.ranks.empty()) return biggest;
  const uint64_t bound = biggest.ranks.size() > candidates ? biggest.ranks.back().key : 0;

  if (bound == 0 || (biggest.ranks[page.limit].key > bound && (!page.after || page.after->key > bound))) {
    std::vector<Fingerprint> among;
    std::ranges::transform(biggest.ranks, std::back_inserter(among), &Rank::fingerprint);
    Ranking ranking =
        first_ranks(reader, raw_keys(reader, search, sql(kUserCount), search.view().members_of(among)), page);
    ranking.total = biggest.total;
    if (bound == 0 || (ranking.ranks.size() > page.limit && ranking.ranks.back().key > bound)) return ranking;
  }
  return first_ranks(reader, raw_keys(reader, search, sql(kUserCount)), page);
}

}  // namespace

Ranking rank_groups(store::Reader& reader, const Search& search, const PageRequest& page) {
  if (page.sort == Sort::kFirstSeen) return rank_by_first_seen(reader, search, page);
  return page.sort == Sort::kUsers ? rank_by_users(reader, search, page) : rank_by_events(reader, search, page);
}

}  // namespace spanfold::errors
