#include <fmt/core.h>

#include "base/json.h"
#include "base/size.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/fields.h"

namespace spanfold::cli {
namespace {

std::string bytes_cell(const json::value& bytes) { return format_size(bytes.to_number<uint64_t>()); }

void print_usage(const json::value& rows, const char* key, const char* title) {
  print_items(
      rows.as_array(),
      {{key, title}, {"spans", ">SPANS"}, {"errors", ">ERRORS"}, {"logs", ">LOGS"}, {"bytes", ">ABOUT", bytes_cell}});
}

void print_store_usage(const json::object& reply) {
  print_usage(reply.at("tenants"), "tenant", "TENANT");
  fmt::print("\nAt {} a day, the disk {}.\n", bytes_cell(reply.at("bytes_per_day")),
             reply.at("full_on").is_null() ? "has room for the whole retention"
                                           : "will be full on " + cell(reply.at("full_on")));
}

void add_usage(Command& command) {
  const bool& all = command.flag("--all-tenants", "By tenant, with the day on which the disk will be full");
  command.action([api = ApiOptions(command).window("now-7d").json(), &all] {
    if (all) return api.show("/api/v1/store/usage", print_store_usage);
    return api.show("/api/v1/usage",
                    [](const json::object& reply) { print_usage(reply.at("services"), "service", "SERVICE"); });
  });
}

void add_audit(Command& command) {
  command.action([api = ApiOptions(command).paging().json()] {
    return api.show("/api/v1/audit", [](const json::object& reply) {
      print_items(reply.at("entries").as_array(), {{"time", "TIME (UTC)", time_cell},
                                                   {"who", "WHO"},
                                                   {"action", "ACTION"},
                                                   {"target", "TARGET"},
                                                   {"detail", "DETAIL"}});
    });
  });
}

void print_pins(const json::array& pins) {
  print_items(pins, {{"trace_id", "TRACE"},
                     {"start", "START (UTC)", time_cell},
                     {"span_count", ">SPANS"},
                     {"root_service", "SERVICE"},
                     {"root_name", "NAME"}});
}

void add_pin_change(Command& command, const char* method) {
  const std::string& id = command.argument("TRACE_ID", "The trace");
  command.action([api = ApiOptions(command).json(), method, &id] {
    api.print(parse_json(api.client().send({method, fmt::format("/api/v1/traces/{}/pin", percent_encode(id))})),
              [](const json::object& pin) { print_pins(json::array(1, pin)); });
    return kDone;
  });
}

}  // namespace

void add_team_commands(Command& program) {
  add_usage(program.add("usage", "Show what each service stores", "spanfold usage --from now-30d"));
  add_audit(program.add("audit", "List who has changed what", "spanfold audit --limit 20"));
  Command& pins =
      program.add("pins", "Keep traces past the retention", "spanfold pins add 4bf92f3577b34da6a3ce929d0e0e4736");
  add_pin_change(pins.add("add", "Pin a trace, with its logs", "spanfold pins add 4bf92f3577b34da6a3ce929d0e0e4736"),
                 "PUT");
  add_pin_change(
      pins.add("remove", "Let a trace expire again", "spanfold pins remove 4bf92f3577b34da6a3ce929d0e0e4736"),
      "DELETE");
  Command& list = pins.add("list", "List the pinned traces", "spanfold pins list");
  list.action([api = ApiOptions(list).json()] {
    return api.show("/api/v1/pins", [](const json::object& reply) { print_pins(reply.at("pins").as_array()); });
  });
}

}  // namespace spanfold::cli
