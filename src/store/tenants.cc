#include "store/tenants.h"

#include "store/catalog.h"

namespace spanfold::store {

std::map<std::string, Holdings> list_tenants(Store& store, const std::stop_token& cancel) {
  constexpr engine::Workload kWorkload = engine::Workload::kQuery;
  std::map<std::string, Holdings> tenants;
  const auto count = [&](uint64_t Holdings::* field, std::string_view table, std::string_view rollup,
                         std::string_view counter) {
    const std::string sql = fmt::format(R"(
        SELECT tenant, sum({}) FROM {} WHERE toUInt16(day) NOT IN {{gaps:Array(UInt16)}} GROUP BY tenant
        UNION ALL
        SELECT tenant, count() FROM {} WHERE toUInt16(day) IN {{gaps:Array(UInt16)}} GROUP BY tenant)",
                                        counter, rollup, table);
    const auto params = engine::Params().set("gaps", store.coverage().uncovered_days(rollup, kWorkload, cancel));
    each_row(store.engine(), {sql, params, kWorkload, cancel},
             [&](const std::string& tenant, uint64_t rows) { tenants[tenant].*field += rows; });
  };
  count(&Holdings::spans, "spans", "facets_daily", "span_count");
  count(&Holdings::errors, "error_events", "errors_daily", "event_count");
  each_row(
      store.engine(),
      {"SELECT toString(tenant) FROM activity_state UNION DISTINCT SELECT tenant FROM tokens FINAL WHERE NOT revoked",
       {},
       kWorkload,
       cancel},
      [&](const std::string& tenant) { tenants.try_emplace(tenant); });
  return tenants;
}

}  // namespace spanfold::store
