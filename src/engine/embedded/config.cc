#include "engine/embedded/config.h"

#include <algorithm>
#include <thread>

namespace spanfold::engine {
namespace {

std::string to_xml(const Settings& settings) {
  std::string xml;
  for (const auto& [name, value] : settings) xml += fmt::format("<{0}>{1}</{0}>\n", name, value);
  return xml;
}

}  // namespace

std::string embedded_config(const Limits& limits) {
  const auto share = [&](uint64_t percent) { return std::to_string(limits.memory / 100 * percent); };

  Settings tables = table_settings();
  tables.insert({
      // Replaced parts hold memory until they are cleaned up.
      {"cleanup_delay_period", "1"},
      {"max_cleanup_delay_period", "1"},
      {"cleanup_delay_period_random_add", "0"},
      {"merge_tree_clear_old_parts_interval_seconds", "1"},
      // However much is damaged, start with the rest. The engine sets such parts aside, and `verify` names them.
      {"max_suspicious_broken_parts", "1000000"},
      {"max_suspicious_broken_parts_bytes", std::to_string(1024 * 1024 * kGiB)},
      // The defaults would reserve more than the whole of a small pool.
      {"number_of_free_entries_in_pool_to_execute_mutation", "1"},
      {"number_of_free_entries_in_pool_to_execute_optimize_entire_partition", "1"},
      {"number_of_free_entries_in_pool_to_lower_max_size_of_merge", "1"},
  });

  const Settings server{
      // The engine counts neither the pages of its library nor the requests that are on their way.
      {"max_server_memory_usage", std::to_string(limits.memory / 100 * 85 - 192 * kMiB)},
      {"merges_mutations_memory_usage_soft_limit", share(20)},
      {"mark_cache_size", share(5)},
      {"index_mark_cache_size", share(1)},
      {"primary_index_cache_size", share(5)},
      {"background_pool_size", std::to_string(std::clamp(std::thread::hardware_concurrency() / 2, 2U, 16U))},
      {"max_parts_cleaning_thread_pool_size", "4"},
      {"max_partition_size_to_drop", "0"},
      {"merge_tree", to_xml(tables)},
  };
  return to_xml({{"clickhouse", to_xml(server)}});
}

}  // namespace spanfold::engine
