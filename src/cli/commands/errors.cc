#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/table.h"

namespace spanfold::cli {
namespace {

std::string headline_of(const json::object& group) {
  const std::string message = cell(group.at("message"));
  return fmt::format("{}{}{}", cell(group.at("type")), message.empty() ? "" : ": ",
                     message.substr(0, message.find('\n')));
}

void print_error_groups(const json::object& reply) {
  Table table({"FINGERPRINT", "STATE", ">EVENTS", ">USERS", "LAST SEEN", "SERVICE", "ERROR"});
  for (const json::value& group : reply.at("groups").as_array()) {
    table.add({cell(group.at("fingerprint")), cell(group.at("state")), count_cell(group.at("count")),
               count_cell(group.at("users")), time_cell(group.at("last_seen")), cell(group.at("service")),
               headline_of(group.as_object())});
  }
  if (table.empty()) return fmt::print("No errors match. Try a longer window, such as --from now-7d.\n");
  table.print();
}

std::string breakdown_cell(const json::value& breakdown) {
  std::string text;
  const json::array& top = breakdown.at("top").as_array();
  for (const json::value& entry : top) {
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", cell(entry.at("value")), count_cell(entry.at("count")));
  }
  const uint64_t others = breakdown.at("distinct").to_number<uint64_t>() - top.size();
  return others == 0 ? text : fmt::format("{} and {} more", text, format_count(others));
}

void print_error_group(const json::object& group) {
  fmt::print("{}\n\n", printable(headline_of(group)));
  const auto line = [](std::string_view name, const std::string& value) {
    if (!value.empty()) fmt::print("{:<17}{}\n", name, printable(value));
  };
  line("State", cell(group.at("state")));
  line("Service", cell(group.at("service")));
  if (!group.at("caused_by").is_null()) line("Caused by", cell(group.at("caused_by")));
  for (const json::value& member : group.at("merged").as_array()) line("Includes", cell(member));
  line("First seen ever", time_cell(group.at("first_seen_ever")));
  line("First version", cell(group.at("first_version")));
  line("Events in window", count_cell(group.at("count")));
  line("Users", count_cell(group.at("users")));
  line("Versions", breakdown_cell(group.at("versions")));
  line("Browsers", breakdown_cell(group.at("browsers")));
  line("URLs", breakdown_cell(group.at("urls")));
  if (!group.contains("facets")) return;
  for (const auto& [key, values] : group.at("facets").as_object())
    line(printable(key) + " ", breakdown_cell(json::object{{"top", values}, {"distinct", values.as_array().size()}}));
}

void print_error_events(const json::array& events) {
  if (events.empty()) return;
  if (const std::string stack = cell(events.front().at("stack")); !stack.empty()) {
    fmt::print("\n");
    for (const std::string_view line : split(stack, '\n')) fmt::print("  {}\n", printable(trim(line)));
  }
  for (const json::value& problem : events.front().at("source_map_problems").as_array())
    fmt::print("\n{}\n", printable(cell(problem)));
  Table table({"TIME", "TRACE", "USER", "MESSAGE"});
  for (const json::value& event : events) {
    table.add(
        {time_cell(event.at("time")), cell(event.at("trace_id")), cell(event.at("user")), cell(event.at("message"))});
  }
  fmt::print("\n");
  table.print();
}

void add_error_command(Command& program) {
  Command& command = program.add("error", "Show one error group, or resolve, ignore, reopen or merge it",
                                 "spanfold error 7fa3a3d5275eda0a --from now-7d\n"
                                 "spanfold error 7fa3a3d5275eda0a --set-state resolved");
  const std::string& fingerprint = command.argument("FINGERPRINT", "As `spanfold errors` lists it");
  const std::string& state = command.text("--set-state STATE", "resolved, ignored or open");
  const std::string& assignee = command.text("--assign PERSON", "Who sees to it; - for nobody");
  const std::string& note = command.text("--note TEXT", "What is known; - clears it");
  const std::string& link = command.text("--link URL", "Its ticket; - clears it");
  const std::string& into = command.text("--merge-into FINGERPRINT", "Make its events part of another group");
  const bool& unmerge = command.flag("--unmerge", "Undo that");
  const auto api = ApiOptions(command)
                       .window()
                       .parameters("--facet KEY", "Also count a key's values, as attr.plan")
                       .filters()
                       .json();
  command.action([&, api] {
    const std::string path = "/api/v1/errors/" + percent_encode(fingerprint);
    client::Client client = api.client();
    if (!into.empty()) client.post(path + "/merge", json::object{{"into", into}});
    if (unmerge) client.send({"DELETE", path + "/merge"});
    json::object changes;
    for (const auto& [name, value] :
         {std::pair("state", state), {"assignee", assignee}, {"note", note}, {"link", link}}) {
      if (!value.empty()) changes[name] = value == "-" ? "" : repair_utf8(value);
    }
    if (!changes.empty())
      client.send({.method = "PATCH", .path = path, .content_type = "application/json", .body = to_text(changes)});
    api.print(client.get(path, api.query()), [&](const json::object& group) {
      print_error_group(group);
      for (const char* name : {"assignee", "note", "link"}) {
        if (!group.at(name).is_null()) fmt::print("{}: {}\n", name, printable(cell(group.at(name))));
      }
      client::Query newest = api.query();
      std::erase_if(newest, [](const auto& parameter) { return parameter.first == "facet"; });
      newest.emplace_back("limit", "10");
      print_error_events(client.get(path + "/events", newest).at("events").as_array());
    });
    return kDone;
  });
}

}  // namespace

void add_errors_commands(Command& program) {
  Command& command = program.add("errors", "List error groups",
                                 "spanfold errors --sort users --from now-24h\n"
                                 "spanfold errors state=open service=checkout 'q=gateway timeout'");
  const auto api = ApiOptions(command)
                       .window()
                       .paging()
                       .parameter("--sort KEY", "last_seen (default), first_seen, count or users")
                       .filters()
                       .json();
  command.action([api] { return api.show("/api/v1/errors", print_error_groups); });
  add_error_command(program);
}

}  // namespace spanfold::cli
