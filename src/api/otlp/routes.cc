#include "api/routes.h"

#include "api/intake.h"
#include "base/status.h"
#include "base/text.h"
#include "formats/otlp/logs.h"
#include "formats/otlp/otlp.h"

namespace spanfold::api {
namespace {

using formats::Encoding;

Reply otlp_reply(std::string body, Encoding encoding, unsigned status = 200) {
  return {.status = status, .content_type = std::string(formats::content_type_of(encoding)), .body = std::move(body)};
}

// A Status in the request's own encoding, or in JSON, which a person can read, when it has none.
Reply otlp_failure(const Request& request, const Error& error) {
  const Encoding encoding = request.media_type().ends_with("protobuf") ? Encoding::kProtobuf : Encoding::kJson;
  const FaultStatus& status = status_of(error.fault());
  return otlp_reply(formats::otlp_status(status.grpc, repair_utf8(error.what()), encoding), encoding, status.http);
}

void export_traces(const Services& services, Request& request, Respond respond) {
  const Encoding encoding = formats::otlp_encoding_of(request.header("content-type"));
  Intake intake(services, request.tenant);
  formats::decode_otlp_traces(request.body, encoding, intake, intake.tally());
  intake.submit(std::move(respond), [encoding](const Tally& tally) {
    return otlp_reply(formats::otlp_traces_reply(tally, encoding), encoding);
  });
}

void export_logs(const Services& services, Request& request, Respond respond) {
  const Encoding encoding = formats::otlp_encoding_of(request.header("content-type"));
  Intake intake(services, request.tenant);
  formats::decode_otlp_logs(request.body, encoding, intake, intake.tally());
  intake.submit(std::move(respond), [encoding](const Tally& tally) {
    return otlp_reply(formats::otlp_logs_reply(tally, encoding), encoding);
  });
}

}  // namespace

void add_otlp_routes(Routes& routes, const Services& services) {
  const DeferredHandler traces = std::bind_front(export_traces, services);
  routes.push_back({"POST", "/v1/traces", TokenScope::kIngest, traces, otlp_failure});
  routes.push_back(
      {net::kGrpc, "/opentelemetry.proto.collector.trace.v1.TraceService/Export", TokenScope::kIngest, traces});
  const DeferredHandler logs = std::bind_front(export_logs, services);
  routes.push_back({"POST", "/v1/logs", TokenScope::kIngest, logs, otlp_failure});
  routes.push_back(
      {net::kGrpc, "/opentelemetry.proto.collector.logs.v1.LogsService/Export", TokenScope::kIngest, logs});
}

}  // namespace spanfold::api
