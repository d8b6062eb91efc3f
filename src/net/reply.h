#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/json_fwd.h"

namespace spanfold::net {

// Sends the next piece of a streamed reply, and waits while the caller is behind. Throws kCancelled once it has left.
using Write = std::function<void(std::string_view)>;

struct Reply {
  unsigned status = 200;
  std::string content_type;
  std::string body;
  std::map<std::string, std::string> headers;
  // For a reply too big to hold: runs on the handler's thread once it has returned, in place of `body`; the Request
  // is still alive. A failure before the first piece is an ordinary error reply, and a later one cuts the connection.
  std::function<void(const Write&)> stream;
};

Reply json_reply(const json::value& body, unsigned status = 200);

unsigned http_status(Fault fault);
// `{error: {code, message}}`.
Reply error_reply(const Error& error);

}  // namespace spanfold::net
