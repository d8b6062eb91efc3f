#include "net/reply.h"

#include "base/json.h"
#include "base/status.h"
#include "base/text.h"

namespace spanfold::net {

Reply json_reply(const json::value& body, unsigned status) {
  return {.status = status, .content_type = "application/json", .body = to_text(body)};
}

unsigned http_status(Fault fault) { return status_of(fault).http; }

Reply error_reply(const Error& error) {
  const FaultStatus& status = status_of(error.fault());
  const json::object detail{{"code", status.code}, {"message", repair_utf8(error.what())}};
  return json_reply(json::object{{"error", detail}}, status.http);
}

}  // namespace spanfold::net
