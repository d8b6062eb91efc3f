#include "store/tenants.h"

#include "store/catalog.h"
#include "store/rollups/tiers.h"

namespace spanfold::store {

std::map<std::string, Holdings> list_tenants(Store& store, const std::stop_token& cancel) {
  constexpr engine::Workload kWorkload = engine::Workload::kQuery;
  std::map<std::string, Holdings> tenants;
  for (const Table* table : all_tables()) {
    const Tiers tiers = choose_tiers(*table, {});
    if (tiers.empty()) continue;
    const Rollup& rollup = tiers.front();
    const Sql counts = sql(R"(
        SELECT tenant, sum({0}) FROM {1} WHERE toUInt16(day) NOT IN {3} GROUP BY tenant
        UNION ALL
        SELECT tenant, count() FROM {2} WHERE toUInt16(day) IN {3} GROUP BY tenant)",
                           Sql::name(rollup.count_column), Sql::name(rollup.name), Sql::name(table->name),
                           store.coverage().uncovered_days(rollup.name, kWorkload, cancel));
    each_row(store.engine(), counts.statement(kWorkload, cancel),
             [&](const std::string& tenant, uint64_t rows) { tenants[tenant][table->public_name()] += rows; });
  }
  const Sql others = sql(
      "SELECT toString(tenant) FROM activity_state UNION DISTINCT SELECT tenant FROM tokens FINAL WHERE NOT revoked");
  each_row(store.engine(), others.statement(kWorkload, cancel),
           [&](const std::string& tenant) { tenants.try_emplace(tenant); });
  return tenants;
}

}  // namespace spanfold::store
