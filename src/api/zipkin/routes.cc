#include "api/routes.h"

#include <functional>

#include "api/intake.h"
#include "formats/zipkin/zipkin.h"

namespace spanfold::api {
namespace {

void take_zipkin_spans(const Services& services, Request& request, Respond respond) {
  if (request.media_type().contains("protobuf") || request.media_type().contains("thrift")) {
    fail(Fault::kUnsupported, "Zipkin spans are read as JSON only: set the reporter's encoding to JSON");
  }
  Intake intake(services, request.tenant);
  formats::decode_zipkin(request.body, intake, intake.tally());
  intake.submit(std::move(respond), [](const Tally&) { return Reply{.status = 202}; });
}

}  // namespace

void add_zipkin_routes(Routes& routes, const Services& services) {
  routes.push_back(
      {"POST", "/api/v2/spans", TokenScope::kIngest, DeferredHandler(std::bind_front(take_zipkin_spans, services))});
}

}  // namespace spanfold::api
