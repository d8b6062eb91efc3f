#include <fmt/core.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"

namespace spanfold::cli {
namespace {

struct EraseFlags {
  Command& command;
  const std::string& user =
      command.once("--user ID", "The traces, logs and error events of the user with this id, email or name");
  const std::string& attribute =
      command.once("--attr KEY=VALUE", "Spans, logs and error events with this attribute anywhere");
  const std::string& author = command.once("--activity-user ID", "What this user authored, now and in later syncs");
  const bool& all = command.flag("--all", "All of the tenant's data");
  const bool& dry_run = command.flag("--dry-run", "Only count");

  json::object request() const {
    json::object body;
    if (!user.empty()) body["user"] = repair_utf8(user);
    if (!attribute.empty()) body["attr"] = repair_utf8(attribute);
    if (!author.empty()) body["activity_user"] = repair_utf8(author);
    if (all) body["all"] = true;
    if (body.size() != 1) throw WrongCall("give one of --user ID, --attr KEY=VALUE, --activity-user ID and --all");
    body["dry_run"] = dry_run;
    return body;
  }
};

void print_erasure(const json::object& reply) {
  const bool dry_run = reply.at("dry_run").as_bool();
  Table table({"TABLE", dry_run ? ">WOULD ERASE" : ">ERASED"});
  for (const auto& [name, rows] : reply.at("rows").as_object())
    table.add({name, format_count(rows.to_number<uint64_t>())});
  table.empty() ? fmt::print("This tenant has no data.\n") : table.print();
  if (dry_run || reply.at("off_disk").as_bool()) return;
  fmt::print(
      "No query finds these rows any more, but old files that may hold them are still on disk. Those go when running "
      "queries and backups end. Delete any that `spanfold verify` lists as set aside.\n");
}

json::value request_erasure(const ApiOptions& api, const json::object& request) {
  Progress progress("Erasing", 0);
  progress.update(0);
  try {
    return api.client_without_retries().post("/api/v1/erase", request);
  } catch (const Error& error) {
    if (error.fault() == Fault::kInvalid) throw WrongCall(error.what());
    throw;
  }
}

}  // namespace

void add_erase_command(Command& program) {
  Command& command = program.add("erase", "Delete a person's or a tenant's data from disk, rollups included",
                                 "spanfold erase --user u7 --dry-run\nspanfold erase --tenant acme --all");
  const EraseFlags flags{command};
  command.action([flags, api = ApiOptions(command).json()] {
    api.print(request_erasure(api, flags.request()), print_erasure);
    return kDone;
  });
}

}  // namespace spanfold::cli
