#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spanfold::engine {

struct RemoteOptions {
  std::string url;      // Empty for the embedded engine.
  std::string cluster;  // Empty for one server.
  std::string ca_file;  // Empty for the system's authorities.
};

// What `--clickhouse` names: http[s]://[USER[:PASSWORD]@]HOST[:PORT][,HOST[:PORT]...][/DATABASE]
struct RemoteAddress {
  std::vector<std::string> origins;  // Such as `https://host:8443`. They hold no credentials, so they may be shown.
  std::string user = "default";
  std::string password;
  std::string database = "spanfold";
};

// A failure is kInvalid, and its message quotes nothing, since any part may be a misplaced password.
RemoteAddress parse_remote_address(std::string_view url);

}  // namespace spanfold::engine
