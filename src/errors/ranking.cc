#include "errors/ranking.h"

#include <array>
#include <ranges>

#include "errors/error_table.h"
#include "store/tiers.h"

namespace spanfold::errors {
namespace {

constexpr std::array<store::Tier, 1> kRankingTiers{{{"errors_daily", std::chrono::days(1)}}};
constexpr std::string_view kUserCount = "uniqExactIf(user_hash, user_hash != 0)";

// A rank as one number, whose ascending order is the list's.
Uint128 pack(Rank rank) { return Uint128{~rank.key} << 64 | rank.fingerprint.value; }
Rank unpack(Uint128 place) { return {~static_cast<uint64_t>(place >> 64), {static_cast<uint64_t>(place)}}; }

// `keys` selects a `fingerprint` and a `key` for each group. One scan of them gives both the total and the page.
Ranking first_ranks(store::Reader& reader, const std::string& keys, engine::Params params, const PageRequest& page) {
  Ranking ranking;
  reader.select(fmt::format(R"(
      WITH bitShiftLeft(toUInt128(bitNot(toUInt64(key))), 64) + fingerprint AS place
      SELECT count(), groupArraySortedIf({})(place, place > {{after:UInt128}}) FROM ({})
      {})",
                            page.limit + 1, keys, kPlainScan),
                params.set("after", page.after ? pack(*page.after) : 0),
                [&](uint64_t total, const std::vector<Uint128>& places) {
                  ranking.total = total;
                  for (const Uint128 place : places) ranking.ranks.push_back(unpack(place));
                });
  return ranking;
}

std::string raw_keys(store::Reader& reader, std::string_view key, std::string_view where) {
  reader.use_raw();
  return fmt::format("SELECT fingerprint, {} AS key FROM error_events WHERE {} GROUP BY fingerprint", key, where);
}

Ranking rank_by_events(store::Reader& reader, const Search& search, const PageRequest& page) {
  const bool by_count = page.sort == Sort::kCount;
  engine::Params params = search.params();
  if (!search.fits_rollup() || store::split_window(search.window(), kRankingTiers).front().empty()) {
    return first_ranks(reader, raw_keys(reader, by_count ? "count()" : "max(time)", search.where()), params, page);
  }
  // Each branch groups for itself, since a cluster would send a subquery's rows to one node.
  const auto rows_of = [&](std::string_view table, std::string_view value) {
    return fmt::format("SELECT fingerprint, {} AS value FROM {} WHERE $where AND {} GROUP BY fingerprint", value, table,
                       search.filters());
  };
  const std::string rows =
      store::select_tiers(reader, search.window(), kRankingTiers,
                          {.rollup_sql = rows_of("$rollup", by_count ? "sum(event_count)" : "max(last_time)"),
                           .raw_sql = rows_of("error_events", by_count ? "count()" : "max(time)"),
                           .raw_window = events_in},
                          params);
  const std::string keys = fmt::format("SELECT fingerprint, {}(value) AS key FROM ({}) GROUP BY fingerprint",
                                       by_count ? "sum" : "max", rows);
  return first_ranks(reader, keys, params, page);
}

// A group has no more users than events. So if the page, taken from the biggest groups alone, ends with more users
// than the smallest of those has events, no other group can be on it.
Ranking rank_by_users(store::Reader& reader, const Search& search, const PageRequest& page) {
  const size_t candidates = 100 + 4 * page.limit;
  Ranking biggest = rank_by_events(reader, search, {.sort = Sort::kCount, .limit = candidates});
  if (biggest.ranks.empty()) return biggest;
  const uint64_t bound = biggest.ranks.size() > candidates ? biggest.ranks.back().key : 0;

  if (bound == 0 || (biggest.ranks[page.limit].key > bound && (!page.after || page.after->key > bound))) {
    const std::string keys =
        raw_keys(reader, kUserCount, search.where() + " AND fingerprint IN {groups:Array(UInt64)}");
    Ranking ranking = first_ranks(
        reader, keys, search.params().set("groups", biggest.ranks | std::views::transform(&Rank::fingerprint)), page);
    ranking.total = biggest.total;
    if (bound == 0 || (ranking.ranks.size() > page.limit && ranking.ranks.back().key > bound)) return ranking;
  }
  return first_ranks(reader, raw_keys(reader, kUserCount, search.where()), search.params(), page);
}

}  // namespace

Ranking rank_groups(store::Reader& reader, const Search& search, const PageRequest& page) {
  return page.sort == Sort::kUsers ? rank_by_users(reader, search, page) : rank_by_events(reader, search, page);
}

}  // namespace spanfold::errors
