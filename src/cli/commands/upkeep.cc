// `backfill` and `verify`. They ask for a few days at a time, so that they can show progress and stop at any point.

#include <algorithm>
#include <iterator>

#include <fmt/ranges.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"

namespace spanfold::cli {
namespace {

uint64_t rows_of_day(const json::value& day) { return day.at("rows").to_number<uint64_t>(); }

// Posts `call` for all of `days`, each large one alone and the small ones together, and gives the replies.
json::array post_by_day(client::Client& client, const client::Call& call, const json::array& days,
                        std::string_view label) {
  constexpr uint64_t kRowsInCall = 200'000;
  constexpr size_t kDaysInCall = 50;
  uint64_t total = 0;
  for (const json::value& day : days) total += rows_of_day(day);
  Progress progress(std::string(label), total);
  json::array replies;
  uint64_t done = 0;
  for (const auto* day = days.begin(); day != days.end();) {
    progress.update(done, cell(day->at("day")));
    client::Call for_days = call;
    for (const uint64_t before = done;
         day != days.end() && done - before < kRowsInCall && for_days.query.size() < kDaysInCall; ++day) {
      for_days.query.emplace_back("day", cell(day->at("day")));
      done += rows_of_day(*day);
    }
    replies.push_back(parse_json(client.send(for_days)));
  }
  return replies;
}

json::array days_in_store(client::Client& client) { return client.get("/api/v1/store/days").at("days").as_array(); }

bool lacks_rollups(const json::value& day) { return !day.at("missing_rollups").as_array().empty(); }

void print_backfill(const json::object& reply) {
  Table table({"DAY", ">ROWS", reply.at("dry_run").as_bool() ? "WOULD BUILD" : "BUILT"});
  for (const json::value& day : reply.at("days").as_array()) {
    std::vector<std::string> rollups;
    std::ranges::transform(day.at("missing_rollups").as_array(), std::back_inserter(rollups), cell);
    table.add({cell(day.at("day")), format_count(rows_of_day(day)), fmt::to_string(fmt::join(rollups, ", "))});
  }
  table.empty() ? fmt::print("Every day has all its rollups.\n") : table.print();
}

int run_backfill(const ApiOptions& api, bool dry_run) {
  client::Client client = api.client_without_retries();
  const json::array stored = days_in_store(client);
  json::array days;
  std::copy_if(stored.rbegin(), stored.rend(), std::back_inserter(days), lacks_rollups);
  if (!dry_run) post_by_day(client, {"POST", "/api/v1/store/backfill"}, days, "Backfilling");
  api.print(json::object{{"dry_run", dry_run}, {"days", days}}, print_backfill);
  return kDone;
}

void print_verification(const json::object& reply) {
  for (const json::value& finding : reply.at("findings").as_array()) {
    fmt::print("{}\n", printable(fmt::format("{}: {}", cell(finding.at("day")), cell(finding.at("message")))));
  }
  if (!reply.at("sound").as_bool()) return;
  const json::array& days = reply.at("days").as_array();
  const auto dated = std::ranges::count_if(days, [](const json::value& day) { return day.at("day") != "undated"; });
  fmt::print("Every file is sound and every rollup equals its raw rows, on {} day{}.\n", dated, dated == 1 ? "" : "s");
  if (std::ranges::any_of(days, lacks_rollups)) fmt::print("Some rollups await `spanfold backfill`.\n");
}

int run_verify(const ApiOptions& api, bool repair, const std::string& only_day) {
  client::Client client = api.client_without_retries();
  const auto chosen_days = [&] {
    json::array days;
    std::ranges::copy_if(days_in_store(client), std::back_inserter(days),
                         [&](const json::value& day) { return only_day.empty() || cell(day.at("day")) == only_day; });
    return days;
  };
  const json::array days = chosen_days();
  if (days.empty() && !only_day.empty()) {
    throw WrongCall(fmt::format("--day is {}: give a date that has data, such as 2026-03-01", excerpt(only_day)));
  }

  const client::Call call{"POST", "/api/v1/store/verify", {{"repair", repair ? "true" : "false"}}};
  json::array findings;
  bool sound = true;
  for (const json::value& reply : post_by_day(client, call, days, "Verifying")) {
    std::ranges::copy(reply.at("findings").as_array(), std::back_inserter(findings));
    sound = sound && reply.at("sound").as_bool();
  }
  api.print(json::object{{"sound", sound}, {"findings", findings}, {"days", repair ? chosen_days() : days}},
            print_verification);
  return sound ? kDone : kFailed;
}

}  // namespace

void add_backfill_command(Command& program) {
  Command& command = program.add("backfill", "Build the rollups that older data lacks", "spanfold backfill --dry-run");
  const bool& dry_run = command.flag("--dry-run", "Only list what is missing");
  command.action([api = ApiOptions(command).json(), &dry_run] { return run_backfill(api, dry_run); });
}

void add_verify_command(Command& program) {
  Command& command = program.add("verify", "Check every file, and compare every rollup with the raw rows",
                                 "spanfold verify\nspanfold verify --repair --day 2026-03-01");
  const bool& repair = command.flag("--repair", "Rebuild the rollups that are wrong, and set damaged rows aside");
  const std::string& day = command.text("--day DATE", "Only this day");
  command.action([api = ApiOptions(command).json(), &repair, &day] { return run_verify(api, repair, day); });
}

}  // namespace spanfold::cli
