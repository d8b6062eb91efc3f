// Who did what, pins, and what it all costs.

#include <algorithm>
#include <functional>

#include "api/audit.h"
#include "api/native/error_json.h"
#include "api/native/query.h"
#include "api/span_parameters.h"
#include "base/text.h"
#include "store/catalog.h"
#include "store/tenants.h"
#include "store/upkeep/forecast.h"
#include "team/pins.h"
#include "team/usage.h"

namespace spanfold::api {
namespace {

constexpr std::chrono::days kUsageWindow(7);

Reply audit_page(const Services& services, Request& request, const std::string& target) {
  const auto limit = static_cast<size_t>(request.parameters.integer("limit", 1, Paging::kLargestLimit).value_or(100));
  const std::string cursor = request.parameters.text("cursor").value_or("");
  if (!cursor.empty() && (cursor.size() != 24 || !TraceId::from_hex(cursor)))
    fail(Fault::kInvalid, "`cursor` must be a reply's `next_cursor`");
  store::Reader reader = begin_query(services, request);
  std::vector<team::AuditEntry> entries = team::read_audit(reader, limit + 1, cursor, target);
  json::object body{{"entries", json::array()}, {"next_cursor", nullptr}};
  if (entries.size() > limit) {
    entries.pop_back();
    body["next_cursor"] = entries.back().key;
  }
  for (const team::AuditEntry& entry : entries) {
    body["entries"].as_array().push_back(json::object{{"time", format_time(entry.time)},
                                                      {"who", entry.who},
                                                      {"action", entry.action},
                                                      {"target", entry.target},
                                                      {"detail", entry.detail}});
  }
  return query_reply(std::move(body), reader);
}

Reply get_audit(const Services& services, Request& request) { return audit_page(services, request, ""); }

Reply get_error_history(const Services& services, Request& request) {
  return audit_page(services, request, fingerprint_from(request.segments.at("fingerprint")).hex());
}

json::object pin_json(const traces::PinnedTrace& trace) {
  return {{"trace_id", trace.trace_id.hex()},      {"start", format_time(trace.start)},
          {"duration_ns", trace.duration.count()}, {"span_count", trace.spans},
          {"root_service", trace.service},         {"root_name", trace.name}};
}

Reply change_pin(const Services& services, Request& request) {
  request.parameters.finish();
  const TraceId id = trace_id_from(request.segments.at("id"));
  const bool adds = request.method == "PUT";
  const traces::PinnedTrace trace =
      (adds ? team::pin : team::unpin)(services.store, request.tenant, id, request.cancel);
  audit(services, request, adds ? "trace.pin" : "trace.unpin", id.hex());
  return json_reply(pin_json(trace));
}

Reply get_pins(const Services& services, Request& request) {
  const std::optional<std::string> only = request.parameters.text("trace_id");
  store::Reader reader = begin_query(services, request);
  json::array rows;
  std::ranges::transform(
      only ? traces::pinned_among(reader, std::array{trace_id_from(*only)}) : traces::pinned_traces(reader),
      std::back_inserter(rows), pin_json);
  return query_reply({{"pins", std::move(rows)}}, reader);
}

json::object with_usage(json::object row, const team::Usage& usage) {
  row.insert({{"spans", usage.spans}, {"errors", usage.errors}, {"logs", usage.logs}, {"bytes", usage.bytes}});
  return row;
}

json::array largest_first(std::string_view name, const std::map<std::string, team::Usage>& totals) {
  std::vector<std::pair<std::string, team::Usage>> sorted(totals.begin(), totals.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& total) { return total.second.bytes; });
  json::array rows;
  for (const auto& [value, usage] : sorted) rows.push_back(with_usage({{name, value}}, usage));
  return rows;
}

Reply get_usage(const Services& services, Request& request) {
  const Window window = request.parameters.window(kUsageWindow);
  store::Reader reader = begin_query(services, request);
  std::map<std::string, team::Usage> totals;
  json::array days;
  for (const auto& [place, usage] : team::read_usage(reader, window)) {
    totals[place.second] += usage;
    days.push_back(with_usage({{"date", store::format_day(place.first)}, {"service", place.second}}, usage));
  }
  return query_reply({{"services", largest_first("service", totals)}, {"days", std::move(days)}}, reader, window);
}

Reply get_store_usage(const Services& services, Request& request) {
  const Window window = request.parameters.window(kUsageWindow);
  request.parameters.finish();
  std::map<std::string, team::Usage> totals;
  for (const auto& [name, holdings] : store::list_tenants(services.store, request.cancel)) {
    store::Reader reader(services.store, Tenant(name), {.cancel = request.cancel});
    for (const auto& [place, usage] : team::read_usage(reader, window)) totals[name] += usage;
  }
  const store::Forecast forecast = store::forecast_disk(services.store, services.settings.max_disk);
  return json_reply(
      json::object{{"tenants", largest_first("tenant", totals)},
                   {"bytes_per_day", forecast.bytes_per_day},
                   {"disk_free_bytes", forecast.free_bytes},
                   {"full_on", forecast.full_on ? json::value(store::format_day(*forecast.full_on)) : json::value()}});
}

}  // namespace

void add_team_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view method, std::string_view path, TokenScope scope, auto handler) {
    routes.push_back({method, path, scope, Handler(std::bind_front(handler, services))});
  };
  add("GET", "/api/v1/audit", TokenScope::kAdmin, get_audit);
  add("GET", "/api/v1/errors/{fingerprint}/history", TokenScope::kRead, get_error_history);
  add("GET", "/api/v1/pins", TokenScope::kRead, get_pins);
  add("PUT", "/api/v1/traces/{id}/pin", TokenScope::kMember, change_pin);
  add("DELETE", "/api/v1/traces/{id}/pin", TokenScope::kMember, change_pin);
  add("GET", "/api/v1/usage", TokenScope::kRead, get_usage);
  add("GET", "/api/v1/store/usage", TokenScope::kOperator, get_store_usage);
}

}  // namespace spanfold::api
