#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/table.h"

namespace spanfold::cli {
namespace {

constexpr auto kTokensPath = "/api/v1/tokens";

std::string describe_token(const json::object& token) {
  return printable(fmt::format("{} token {} of the tenant {}", cell(token.at("scope")), cell(token.at("id")),
                               cell(token.at("tenant"))));
}

// The secret is alone on standard output, for `$(...)`.
void print_new_token(const json::object& token) {
  fmt::print(stderr, "Created the {}. It is shown only this once:\n", describe_token(token));
  fmt::print("{}\n", printable(cell(token.at("token"))));
}

void print_tokens(const json::object& reply) {
  Table table({"ID", "TENANT", "SCOPE", "VIEWER", "CREATED (UTC)", "EXPIRES", "LAST USED", "NAME"});
  for (const json::value& token : reply.at("tokens").as_array()) {
    table.add({cell(token.at("id")), cell(token.at("tenant")), cell(token.at("scope")), cell(token.at("viewer")),
               time_cell(token.at("created")), time_cell(token.at("expires")), time_cell(token.at("last_used")),
               cell(token.at("name"))});
  }
  table.empty() ? fmt::print("This tenant has no tokens. For another's, add --tenant.\n") : table.print();
}

void add_token_create(Command& family) {
  Command& command = family.add("create", "Make a token for a tenant, and print it",
                                "spanfold token create --tenant acme --scope ingest --name collector");
  const std::string& scope =
      command.choice("--scope SCOPE", "What it allows: browser, ingest, ci, read, member or admin",
                     {"browser", "ingest", "ci", "read", "member", "admin"});
  const std::string& name = command.text("--name TEXT", "What it is for");
  const std::string& viewer = command.text("--viewer USER_ID|anonymous", "Limit activity to what this person may see");
  const std::string& life = command.text("--expires-in DURATION", "Such as 90d [default: never]");
  const auto api = ApiOptions(command).json();
  command.action([api, &scope, &name, &viewer, &life] {
    json::object wanted{{"scope", scope}, {"name", repair_utf8(name)}};
    if (!viewer.empty()) wanted["viewer"] = viewer;
    if (!life.empty()) wanted["expires_in"] = life;
    api.print(api.client().post(kTokensPath, wanted), print_new_token);
    return kDone;
  });
}

void add_token_list(Command& family) {
  Command& command = family.add("list", "List a tenant's tokens", "spanfold token list --tenant acme");
  command.action([api = ApiOptions(command).json()] { return api.show(kTokensPath, print_tokens); });
}

void add_token_revoke(Command& family) {
  Command& command = family.add("revoke", "End a token at once", "spanfold token revoke --tenant acme 3f9a1c07be52");
  const std::string& id = command.argument("ID", "From `spanfold token list`");
  command.action([api = ApiOptions(command).json(), &id] {
    const std::string reply = api.client().send({"DELETE", fmt::format("{}/{}", kTokensPath, percent_encode(id))});
    api.print(parse_json(reply),
              [](const json::object& token) { fmt::print("Revoked the {}.\n", describe_token(token)); });
    return kDone;
  });
}

void print_tenants(const json::object& reply) {
  Table table({"TENANT", ">SPANS", ">ERRORS"});
  for (const json::value& tenant : reply.at("tenants").as_array()) {
    table.add({cell(tenant.at("name")), format_count(tenant.at("spans").to_number<uint64_t>()),
               format_count(tenant.at("errors").to_number<uint64_t>())});
  }
  table.empty() ? fmt::print("No tenant has data or tokens yet.\n") : table.print();
}

}  // namespace

void add_tenants_command(Command& program) {
  Command& command = program.add("tenants", "List the tenants that have data or tokens", "spanfold tenants");
  command.action([api = ApiOptions(command).json()] { return api.show("/api/v1/tenants", print_tenants); });
}

void add_token_command(Command& program) {
  Command& family = program.add("token", "Create, list and revoke tokens", "spanfold token create --scope read");
  add_token_create(family);
  add_token_list(family);
  add_token_revoke(family);
}

}  // namespace spanfold::cli
