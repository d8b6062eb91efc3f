#include <functional>

#include "api/audit.h"
#include "api/native/query.h"
#include "errors/sourcemaps/library.h"

namespace spanfold::api {
namespace {

json::object map_json(const errors::UploadedMap& map) {
  return {{"id", map.id()},
          {"file", map.file},
          {"release", map.release},
          {"debug_id", map.debug_id},
          {"bytes", map.bytes},
          {"uploaded", format_time(map.uploaded)},
          {"expires", format_time(map.used + errors::kMapsKept)}};
}

Reply post_source_map(const Services& services, Request& request) {
  const auto text = [&](std::string_view name) { return request.parameters.text(name).value_or(""); };
  const errors::UploadedMap wanted{text("file"), text("release"), text("debug_id")};
  request.parameters.finish();
  const errors::UploadedMap map = errors::store_map(services.store, request.tenant, wanted, request.body);
  errors::register_maps(services.store, request.tenant, {&map, 1});
  services.maps.forget(request.tenant);
  audit(services, request, "sourcemap.upload", map.file, map.release);
  return json_reply(map_json(map), 201);
}

Reply get_source_maps(const Services& services, Request& request) {
  const std::optional<std::string> release = request.parameters.text("release");
  store::Reader reader = begin_query(services, request);
  json::array rows;
  for (const errors::UploadedMap& map : errors::maps_of(reader)) {
    if (!release || map.release == *release) rows.push_back(map_json(map));
  }
  return query_reply({{"sourcemaps", std::move(rows)}}, reader);
}

Reply delete_source_map(const Services& services, Request& request) {
  request.parameters.finish();
  const errors::UploadedMap map = errors::delete_map(services.store, request.tenant, request.segments.at("id"));
  services.maps.forget(request.tenant);
  audit(services, request, "sourcemap.delete", map.file, map.release);
  return json_reply(map_json(map));
}

}  // namespace

void add_source_map_routes(Routes& routes, const Services& services) {
  routes.push_back({"GET", "/api/v1/sourcemaps", TokenScope::kRead, std::bind_front(get_source_maps, services)});
  routes.push_back({"POST", "/api/v1/sourcemaps", TokenScope::kCi, std::bind_front(post_source_map, services)});
  routes.push_back(
      {"DELETE", "/api/v1/sourcemaps/{id}", TokenScope::kAdmin, std::bind_front(delete_source_map, services)});
}

}  // namespace spanfold::api
