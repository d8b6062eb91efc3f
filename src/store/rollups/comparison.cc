#include "store/rollups/comparison.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include <fmt/ranges.h>

namespace spanfold::store {
namespace {

// A projection's columns are named for the expressions that fill them, so each name is also its SQL over raw rows.
struct Columns {
  std::vector<std::string> keys{"_part"};
  std::vector<std::string> values{"0"};
};

// `AggregateFunction(quantiles(0.5, 0.9), Int64)` gives `quantilesMerge(0.5, 0.9)`.
std::string merging_function(std::string_view state_type) {
  std::string_view rest = state_type.substr(state_type.find('(') + 1);
  const std::string_view name = rest.substr(0, rest.find_first_of("(,)"));
  rest.remove_prefix(name.size());
  return fmt::format("{}Merge{}", name, rest.starts_with('(') ? rest.substr(0, rest.find(')') + 1) : "");
}

// For each part, a digest of the groups that `source` has in it.
std::string digests_of(std::string_view source, const Columns& columns, bool stored) {
  return fmt::format(R"(
      SELECT part, {3}, sum(digest) FROM (
          SELECT _part AS part, cityHash64(toString(({1}, {2}))) AS digest
          FROM {0}
          WHERE _partition_id IN {{partitions:Array(String)}} AND _part IN {{parts:Array(String)}}
          GROUP BY {1})
      GROUP BY part)",
                     source, fmt::join(columns.keys, ", "), fmt::join(columns.values, ", "), stored);
}

// One statement for both sides, so that they all but always see the same parts.
std::string comparison_sql(const Partition& partition, const Projection& rollup) {
  const std::string projection =
      fmt::format("mergeTreeProjection(currentDatabase(), '{}', '{}')", partition.table, rollup.name);
  Columns stored;
  Columns raw;
  each_row(*partition.shard, {.sql = fmt::format("DESCRIBE {} SETTINGS describe_compact_output = 1", projection)},
           [&](std::string_view name, std::string_view type) {
             if (type.starts_with("AggregateFunction(")) {
               stored.values.push_back(fmt::format("{}(`{}`)", merging_function(type), name));
               raw.values.emplace_back(name);
             } else {
               stored.keys.push_back(fmt::format("`{}`", name));
               raw.keys.emplace_back(name);
             }
           });
  if (!rollup.aggregates) stored.values = raw.values = {"count()"};
  return digests_of(projection, stored, true) + " UNION ALL " + digests_of(partition.table, raw, false);
}

engine::Params params_of(std::span<const Partition> partitions) {
  return partitions.front().params().set("partitions", partitions | std::views::transform(&Partition::id));
}

std::set<std::string> parts_holding(std::span<const Partition> partitions, const Projection& rollup) {
  const Partition& partition = partitions.front();
  std::set<std::string> parts;
  each_row(*partition.shard,
           {R"(
      SELECT parent_name FROM system.projection_parts
      WHERE database = currentDatabase() AND table = {table:String} AND partition_id IN {partitions:Array(String)}
        AND name = {rollup:String} AND active AND NOT is_broken AND parent_rows > 0)",
            params_of(partitions).set("rollup", rollup.name)},
           [&](const std::string& part) { parts.insert(part); });
  return parts;
}

}  // namespace

std::vector<Projection> list_rollups(const Partition& partition) {
  std::vector<Projection> rollups;
  each_row(*partition.shard,
           {R"(
      SELECT name, type = 'Aggregate' FROM system.projections
      WHERE database = currentDatabase() AND table = {table:String}
      ORDER BY name)",
            partition.params()},
           [&](const std::string& name, bool aggregates) { rollups.push_back({name, aggregates}); });
  return rollups;
}

std::vector<std::string> differing_parts(std::span<const Partition> partitions, const Projection& rollup,
                                         const std::stop_token& cancel) {
  const Partition& partition = partitions.front();
  const std::string sql = comparison_sql(partition, rollup);
  std::vector<std::string> differing;
  std::set<std::string> compared;
  std::set<std::string> parts = parts_holding(partitions, rollup);
  while (!parts.empty()) {
    std::map<std::string, uint64_t> stored;
    std::map<std::string, uint64_t> raw;
    each_row(
        *partition.shard, {.sql = sql, .params = params_of(partitions).set("parts", parts), .cancel = cancel},
        [&](const std::string& part, bool is_stored, uint64_t digest) { (is_stored ? stored : raw)[part] = digest; });

    // A part that was merged away before it could be read is now in another, which takes another round.
    std::set<std::string> current = parts_holding(partitions, rollup);
    bool missed = false;
    for (const std::string& part : parts) {
      if (!current.contains(part) && !(stored.contains(part) && raw.contains(part))) {
        missed = true;
        continue;
      }
      compared.insert(part);
      if (stored[part] != raw[part]) differing.push_back(part);
    }
    if (!missed) break;
    std::erase_if(current, [&](const std::string& part) { return compared.contains(part); });
    parts = std::move(current);
  }
  return differing;
}

}  // namespace spanfold::store
