#include "api/native/query.h"

#include "base/json.h"
#include "store/catalog.h"

namespace spanfold::api {

store::Reader begin_query(const Services& services, Request& request, engine::Workload workload) {
  const bool rollups = request.parameters.rollups();
  request.parameters.finish();
  return {services.store, request.tenant, {.rollups = rollups, .cancel = request.cancel, .workload = workload}};
}

json::object meta_of(const store::Reader& reader, const std::optional<Window>& window) {
  const store::Meta cost = reader.meta();
  const auto microseconds = std::chrono::round<std::chrono::microseconds>(cost.elapsed).count();
  json::object meta{{"served_by", json::array(cost.served_by.begin(), cost.served_by.end())},
                    {"rows_read", cost.rows_read},
                    {"elapsed_ms", static_cast<double>(microseconds) / 1000}};
  for (const store::Day day : cost.unconverted_days) {
    if (!meta.contains("unconverted_days")) meta["unconverted_days"].emplace_array();
    meta["unconverted_days"].as_array().emplace_back(store::format_day(day));
  }
  if (window) {
    meta["from"] = format_time(window->from);
    meta["to"] = format_time(window->to);
  }
  return meta;
}

Reply query_reply(json::object body, const store::Reader& reader, const std::optional<Window>& window) {
  body["meta"] = meta_of(reader, window);
  return json_reply(std::move(body));
}

json::value time_or_null(Timestamp time) { return time == kEarliest ? json::value() : json::value(format_time(time)); }

}  // namespace spanfold::api
