#include "api/routes.h"

#include <functional>

#include "api/intake.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/sentry/sentry.h"

namespace spanfold::api {
namespace {

using Decode = std::string (*)(std::string_view, const formats::SentryIntake&);

// The query is the SDK's own, and is left unread.
void post_to_sentry(const Services& services, Decode decode, Request& request, Respond respond) {
  const std::string& text = request.segments.at("project");
  const auto project = parse_number<uint64_t>(text);
  if (!project) fail(Fault::kNotFound, "a DSN ends with a number, as in http://KEY@HOST/1, not {}", excerpt(text));
  Intake intake(services, request.tenant);
  const std::string id = decode(request.body, {intake, intake, intake.tally(), *project, services.settings.scrubs});
  intake.submit(std::move(respond),
                [id](const Tally&) { return json_reply(id.empty() ? json::object() : json::object{{"id", id}}); });
}

}  // namespace

void add_sentry_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view path, Decode decode) {
    routes.push_back(
        {"POST", path, TokenScope::kBrowser, DeferredHandler(std::bind_front(post_to_sentry, services, decode))});
  };
  add("/api/{project}/envelope", formats::decode_sentry_envelope);
  add("/api/{project}/store", formats::decode_sentry_event);
  routes.back().unwrap = formats::unwrap_sentry_event;
}

}  // namespace spanfold::api
