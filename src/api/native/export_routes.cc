#include "api/native/query.h"
#include "api/span_parameters.h"
#include "traces/export/export.h"

namespace spanfold::api {
namespace {

Reply export_window(const Services& services, Request& request) {
  Parameters& parameters = request.parameters;
  const auto format = static_cast<traces::ExportFormat>(parameters.choice("format", {"otlp-json", "rows"}));
  const auto unit = static_cast<traces::ExportUnit>(parameters.choice("unit", {"spans", "traces"}));
  const traces::SpanQuery query = span_query(parameters);
  store::Reader reader = begin_query(services, request, engine::Workload::kMaintenance);
  return {.content_type = "application/x-ndjson",
          .stream = [=](const Write& write) mutable { traces::export_spans(reader, query, unit, format, write); }};
}

}  // namespace

void add_export_routes(Routes& routes, const Services& services) {
  routes.push_back({"GET", "/api/v1/export", TokenScope::kRead, Handler(std::bind_front(export_window, services))});
}

}  // namespace spanfold::api
