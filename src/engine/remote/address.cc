#include "engine/remote/address.h"

#include <memory>

#include <re2/re2.h>

#include "base/error.h"
#include "base/http/url.h"
#include "base/text.h"

namespace spanfold::engine {
namespace {

[[noreturn]] void refuse_address(std::string_view cause) {
  fail(Fault::kInvalid, "--clickhouse {}: give http[s]://USER:PASSWORD@HOST:PORT,HOST:PORT/DATABASE", cause);
}

}  // namespace

RemoteAddress parse_remote_address(std::string_view url) {
  std::string scheme;
  std::string user;
  std::string password;
  std::string hosts;
  std::string database;
  if (!RE2::FullMatch(trim(url), "(https?)://(?:([^:@/]*)(?::(.*))?@)?([^@/]*)/?([^@]*)", &scheme, &user, &password,
                      &hosts, &database)) {
    refuse_address("is not the URL of ClickHouse's HTTP interface");
  }
  if (hosts.contains("http:") || hosts.contains("https:") || password.contains(",http")) {
    refuse_address("repeats its scheme");
  }
  if (!RE2::FullMatch(database, R"(([A-Za-z_]\w*)?)")) {
    refuse_address("may end only in a database's name, of letters, digits and underscores");
  }

  RemoteAddress address{.password = percent_decode(password)};
  if (!user.empty()) address.user = percent_decode(user);
  if (!database.empty()) address.database = database;
  for (const std::string_view entry : split(hosts, ',')) {
    std::string host;
    std::string port;
    if (!RE2::FullMatch(trim(entry), R"(([\w.-]+|\[[[:xdigit:]:.]+\])(?::(\d{1,5}))?)", &host, &port)) {
      refuse_address("has an address that is not HOST or HOST:PORT");
    }
    if (port.empty()) port = scheme == "https" ? "8443" : "8123";
    address.origins.push_back(fmt::format("{}://{}:{}", scheme, host, port));
  }
  return address;
}

}  // namespace spanfold::engine
