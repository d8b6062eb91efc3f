#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/http/url.h"
#include "base/json_fwd.h"
#include "base/time.h"

namespace spanfold::client {

// Names and values as they are meant: the client encodes them.
using Query = std::vector<std::pair<std::string, std::string>>;

struct Options {
  std::string url = "http://127.0.0.1:4318";
  std::string token;
  std::string tenant;
  std::string ca_file;  // Certificates to trust in place of the system's.
  // How long one call goes on retrying after a 429 or a 503.
  Duration retry_time = std::chrono::minutes(2);
};

struct Call {
  std::string_view method = "GET";
  std::string path;  // From the root: `/api/v1/traces`. A user's text goes through `percent_encode`.
  Query query;
  std::string_view content_type;
  std::string_view body;
};

// Calls a server's API over one kept connection. Not thread-safe.
// A refusal is an Error with the server's fault and message; no answer at all is kUnavailable.
class Client {
 public:
  explicit Client(Options options);
  ~Client();
  Client(Client&&) noexcept;

  json::value get(std::string path, Query query = {});
  json::value post(std::string path, const json::value& body, Query query = {});

  // The reply's body.
  std::string send(const Call& call);
  // The same in pieces, as they arrive. A reply that is cut short is an Error.
  void download(const Call& call, const std::function<void(std::string_view)>& consume);

  // The address of a page, with the tenant.
  std::string link(std::string_view path, Query query = {}) const;

 private:
  Options options_;
  std::unique_ptr<void, void (*)(void*)> curl_;
};

}  // namespace spanfold::client
