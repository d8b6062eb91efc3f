#include <fmt/core.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/table.h"

namespace spanfold::cli {
namespace {

constexpr auto kRulesPath = "/api/v1/alerts/rules";

std::string field_cell(const json::value& object, std::string_view key) {
  return object.as_object().contains(key) ? cell(object.at(key)) : "";
}

void print_alerts(const json::object& reply) {
  Table table({"STATE", "SINCE (UTC)", "RULE", "GROUP", "WHAT"});
  for (const json::value& alert : reply.at("alerts").as_array())
    table.add({cell(alert.at("state")), time_cell(alert.at("since")), cell(alert.at("rule")), cell(alert.at("group")),
               cell(alert.at("summary"))});
  table.empty() ? fmt::print("No alert has fired.\n") : table.print();
}

void print_rules(const json::object& reply) {
  Table table({"NAME", "ON", "FILTERS", "RECEIVER", "MUTED UNTIL", "TROUBLE"});
  for (const json::value& rule : reply.at("rules").as_array()) {
    table.add({cell(rule.at("name")), cell(rule.at("on")), field_cell(rule, "filters"), field_cell(rule, "receiver"),
               field_cell(rule, "muted_until"), field_cell(rule, "trouble")});
  }
  table.empty() ? fmt::print("There are no rules. `spanfold alerts apply FILE` adds some.\n") : table.print();
}

void print_rule(const json::object& rule) { print_rules({{"rules", json::array{rule}}}); }

void add_file_commands(Command& family) {
  Command& apply =
      family.add("apply", "Store the rules of a YAML file, all or none", "spanfold alerts apply alerts.yml --prune");
  const std::string& file = apply.argument("FILE", "As `spanfold alerts export` writes it");
  const bool& prune = apply.flag("--prune", "Delete the tenant's other rules");
  const bool& dry_run = apply.flag("--dry-run", "Only check the file");
  apply.action([api = ApiOptions(apply).json(), &file, &prune, &dry_run] {
    const client::Query query{{"prune", fmt::format("{}", prune)}, {"dry_run", fmt::format("{}", dry_run)}};
    api.print(parse_json(api.client().send({"PUT", kRulesPath, query, "application/yaml", read_file(file)})),
              print_rules);
    return kDone;
  });

  Command& write = family.add("export", "Print the rules as YAML", "spanfold alerts export > alerts.yml");
  write.action([api = ApiOptions(write)] {
    fmt::print("{}", api.client().send({"GET", kRulesPath, {{"format", "yaml"}}}));
    return kDone;
  });
}

void add_rule_commands(Command& family) {
  Command& list = family.add("rules", "List the rules", "spanfold alerts rules");
  list.action([api = ApiOptions(list).json()] { return api.show(kRulesPath, print_rules); });

  Command& mute =
      family.add("mute", "Keep a rule from sending for a time", "spanfold alerts mute slow-checkout --for 2h");
  const std::string& muted = mute.argument("RULE", "Its name");
  const std::string& duration = mute.text("--for DURATION", "How long; 0s ends a mute", "1h");
  mute.action([api = ApiOptions(mute).json(), &muted, &duration] {
    api.print(api.client().post(fmt::format("{}/{}/mute", kRulesPath, percent_encode(muted)),
                                json::object{{"for", duration}}),
              print_rule);
    return kDone;
  });

  Command& remove = family.add("delete", "Delete a rule", "spanfold alerts delete slow-checkout");
  const std::string& removed = remove.argument("RULE", "Its name");
  remove.action([api = ApiOptions(remove).json(), &removed] {
    api.print(parse_json(api.client().send({"DELETE", fmt::format("{}/{}", kRulesPath, percent_encode(removed))})),
              print_rule);
    return kDone;
  });
}

}  // namespace

void add_alerts_command(Command& program) {
  Command& family = program.add("alerts", "List alerts, and manage their rules",
                                "spanfold alerts list\nspanfold alerts apply alerts.yml");
  Command& list =
      family.add("list", "List the open alerts, and the latest that have resolved", "spanfold alerts list --limit 20");
  list.action([api = ApiOptions(list).parameter("--limit N", "How many resolved ones").json()] {
    return api.show("/api/v1/alerts", print_alerts);
  });
  add_rule_commands(family);
  add_file_commands(family);

  Command& test = family.add("test", "Send a test to a receiver", "spanfold alerts test on-call");
  const std::string& receiver = test.argument("RECEIVER", "Its name");
  test.action([api = ApiOptions(test), &receiver] {
    const json::value reply =
        api.client().post(fmt::format("/api/v1/alerts/receivers/{}/test", percent_encode(receiver)), json::object{});
    if (!reply.at("taken").as_bool()) fail(Fault::kUnavailable, "the test wasn't taken: {}", cell(reply.at("reason")));
    fmt::print("The test was taken.\n");
    return kDone;
  });
}

}  // namespace spanfold::cli
