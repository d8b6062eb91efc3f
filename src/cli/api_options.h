#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "client/client.h"

namespace spanfold::cli {

// The flags of a command that calls a server: --url, --token, --tenant and --ca-file, and those that become query
// parameters. Copy it into the action:
//
//   const auto api = ApiOptions(command).window().paging().filters().json();
//   command.action([api] { return api.show("/api/v1/traces", print_traces); });
class ApiOptions {
 public:
  explicit ApiOptions(Command& command);

  // `--facet-limit N` becomes `facet_limit=N`, when it is given.
  ApiOptions& parameter(const std::string& usage, const std::string& help);
  // The same for one that is repeatable.
  ApiOptions& parameters(const std::string& usage, const std::string& help);
  // --from, --to and --rollups.
  ApiOptions& window(const std::string& default_from = "now-1h");
  // --limit and --cursor.
  ApiOptions& paging();
  // The remaining arguments, as terms: `service=cart`, `name~=order`.
  ApiOptions& filters();
  // --json, for `show` and `print`.
  ApiOptions& json();

  // For the action.
  client::Options options() const;
  client::Client client() const { return client::Client(options()); }
  // One that reports a 429 or a 503 at once, for work that fails for lasting reasons.
  client::Client client_without_retries() const;
  client::Query query() const;

  using Printer = std::function<void(const boost::json::object& reply)>;
  // Prints a reply as JSON if that was asked for; else with `printer`, and then how to get the next page.
  void print(const boost::json::value& reply, const Printer& printer) const;
  // GETs `path` with `query()`, prints the reply and returns kDone.
  int show(const std::string& path, const Printer& printer) const;

 private:
  Command* command_;
  const std::string* url_;
  const std::string* token_;
  const std::string* tenant_;
  const std::string* ca_file_;
  std::vector<std::pair<std::string, const std::string*>> parameters_;
  std::vector<std::pair<std::string, const std::vector<std::string>*>> repeatables_;
  const std::vector<std::string>* filters_ = nullptr;
  const bool* json_ = nullptr;
};

}  // namespace spanfold::cli
