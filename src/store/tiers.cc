#include "store/tiers.h"

#include <fmt/ranges.h>

namespace spanfold::store {
namespace {

std::string substitute(std::string sql, std::string_view name, std::string_view text) {
  for (size_t at = sql.find(name); at != std::string::npos; at = sql.find(name, at + text.size())) {
    sql.replace(at, name.size(), text);
  }
  return sql;
}

std::string restricted(const std::string& sql, std::string_view condition) {
  return substitute(sql, "$where", fmt::format("tenant = {{tenant:String}} AND ({})", condition));
}

template <typename Condition>
std::string any_window(const std::vector<Window>& windows, const Condition& condition_for, engine::Params& params) {
  std::vector<std::string> conditions;
  conditions.reserve(windows.size());
  for (const Window window : windows) conditions.push_back(condition_for(window, params));
  return fmt::format("(({}))", fmt::join(conditions, ") OR ("));
}

std::string bucket_window(Window window, engine::Params& params) {
  return fmt::format("bucket >= {} AND bucket < {}", params.bind("UInt32", minute_of(window.from)),
                     params.bind("UInt32", minute_of(window.to)));
}

}  // namespace

std::vector<std::vector<Window>> split_window(Window window, Tiers tiers) {
  std::vector<std::vector<Window>> stretches;
  std::vector<Window> rest;
  if (!window.empty()) rest.push_back(window);
  for (const Tier& tier : tiers) {
    std::vector<Window>& served = stretches.emplace_back();
    for (const Window piece : std::exchange(rest, {})) {
      const Window whole{align_down(piece.from + tier.width - Duration(1), tier.width),
                         align_down(piece.to, tier.width)};
      if (whole.empty()) {
        rest.push_back(piece);
        continue;
      }
      served.push_back(whole);
      if (piece.from < whole.from) rest.push_back({piece.from, whole.from});
      if (whole.to < piece.to) rest.push_back({whole.to, piece.to});
    }
  }
  stretches.push_back(rest);
  return stretches;
}

std::string select_tiers(Reader& reader, Window window, Tiers tiers, const TieredSelect& select,
                         engine::Params& params) {
  if (!reader.uses_rollups()) tiers = {};
  const std::vector<std::vector<Window>> stretches = split_window(window, tiers);
  std::vector<std::string> branches;
  std::vector<std::string> left_for_raw;

  for (size_t i = 0; i < tiers.size(); ++i) {
    if (stretches[i].empty()) continue;
    std::string condition = any_window(stretches[i], bucket_window, params);
    if (const std::vector<Day> gaps = reader.use_rollup(tiers[i].rollup); !gaps.empty()) {
      const std::string days = params.bind("Array(UInt16)", gaps);
      condition += fmt::format(" AND toUInt16(day) NOT IN {}", days);
      left_for_raw.push_back(
          fmt::format("({} AND toUInt16(day) IN {})", any_window(stretches[i], select.raw_window, params), days));
    }
    branches.push_back(restricted(substitute(select.rollup_sql, "$rollup", tiers[i].rollup), condition));
  }

  if (!stretches.back().empty()) left_for_raw.push_back(any_window(stretches.back(), select.raw_window, params));
  if (branches.empty() && left_for_raw.empty()) left_for_raw.emplace_back("false");  // An empty window.
  if (!left_for_raw.empty()) {
    reader.use_raw();
    branches.push_back(restricted(select.raw_sql, fmt::to_string(fmt::join(left_for_raw, " OR "))));
  }
  return fmt::to_string(fmt::join(branches, "\nUNION ALL\n"));
}

}  // namespace spanfold::store
