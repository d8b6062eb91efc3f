#include "api/routes.h"

#include <functional>

#include "api/intake.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/sentry/sentry.h"

namespace spanfold::api {
namespace {

// The query is the SDK's own, and is left unread.
void post_sentry_envelope(const Services& services, Request& request, Respond respond) {
  const std::string& text = request.segments.at("project");
  const auto project = parse_number<uint64_t>(text);
  if (!project) fail(Fault::kNotFound, "a DSN ends with a number, as in http://KEY@HOST/1, not {}", excerpt(text));
  Intake intake(services, request.tenant);
  const std::string id = formats::decode_sentry_envelope(request.body, *project, intake, intake.tally());
  intake.submit(std::move(respond),
                [id](const Tally&) { return json_reply(id.empty() ? json::object() : json::object{{"id", id}}); });
}

}  // namespace

void add_sentry_routes(Routes& routes, const Services& services) {
  routes.push_back({"POST", "/api/{project}/envelope", TokenScope::kIngest,
                    DeferredHandler(std::bind_front(post_sentry_envelope, services))});
}

}  // namespace spanfold::api
