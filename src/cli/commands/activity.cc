#include <fmt/format.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/fields.h"

namespace spanfold::cli {
namespace {

std::string seconds_cell(const json::value& seconds) {
  if (seconds.is_null()) return "-";
  const auto value = seconds.to_number<double>();
  if (value >= 2 * 86400) return fmt::format("{:.1f} d", value / 86400);
  return value >= 3600 ? fmt::format("{:.1f} h", value / 3600) : fmt::format("{:.1f} min", value / 60);
}

std::string rate_cell(const json::value& rate) { return fmt::format("{:.2f}", rate.to_number<double>()); }

std::string percent_cell(const json::value& share) {
  return share.is_null() ? "-" : fmt::format("{:.1f}%", 100 * share.to_number<double>());
}

std::string short_sha_cell(const json::value& sha) { return cell(sha).substr(0, 8); }

void print_freshness(const json::object& reply) {
  const json::value& synced_at = reply.at("meta").at("synced_at");
  std::fflush(stdout);
  fmt::print(stderr, "{}\n",
             synced_at.is_null() ? "No sync has finished yet." : "Data as of " + time_cell(synced_at) + " UTC.");
}

// Declares what the activity commands share.
class ActivityCommand {
 public:
  explicit ActivityCommand(Command& command)
      : command_(command), api_(command), csv_(command.flag("--csv", "Print CSV")) {
    api_.json().parameter("--viewer USER|anonymous", "Count only what this person may see");
  }

  ApiOptions& api() { return api_; }

  ActivityCommand& subject() {
    api_.parameter("--group GROUP", "An id or a full path; it covers the groups below");
    api_.parameter("--project PROJECT", "An id or a full path");
    return *this;
  }

  ActivityCommand& tier() {
    api_.parameter("--tier TIER", "production, staging, testing, development or other [default: production]");
    return *this;
  }

  // Shows the array `list` of the route's reply.
  void list(const std::string& route, const std::string& list, const Fields& fields) const {
    command_.action([api = api_, &csv = csv_, route, list, fields] {
      return api.show("/api/v1/activity/" + route, [&](const json::object& reply) {
        (csv ? print_csv(reply.at(list).as_array(), fields) : print_items(reply.at(list).as_array(), fields));
        print_freshness(reply);
      });
    });
  }

  const bool& csv() const { return csv_; }

 private:
  Command& command_;
  ApiOptions api_;
  const bool& csv_;
};

void add_contributions(Command& program) {
  ActivityCommand command(program.add("contributions", "Count each person's pushes, issues and merge requests",
                                      "spanfold contributions --group shop/orders --from now-365d"));
  command.subject().api().window("now-90d");
  command.list("contributions", "users",
               {{"user_id", ">ID"},
                {"username", "USER"},
                {"pushes", ">PUSHES"},
                {"issues_created", ">ISSUES"},
                {"issues_closed", ">CLOSED"},
                {"merge_requests_created", ">MRS"},
                {"merge_requests_merged", ">MERGED"},
                {"merge_requests_closed", ">CLOSED"},
                {"merge_requests_approved", ">APPROVED"},
                {"total", ">TOTAL"}});
}

void add_calendar(Command& program) {
  ActivityCommand command(program.add("calendar", "Count one person's contributions on each day of a year",
                                      "spanfold calendar --user alder --tz Europe/Berlin"));
  command.api().parameter("--user USER", "An id or a username").parameter("--tz ZONE", "Whose days [default: UTC]");
  command.api().parameter("--to TIME", "The year's end [default: now]");
  command.list("calendar", "days", {{"date", "DATE"}, {"count", ">COUNT"}});
}

void add_feed(Command& program) {
  ActivityCommand command(program.add("feed", "List some people's newest events", "spanfold feed --user alder,birch"));
  command.api().parameters("--user USER", "An id or a username; up to 300").window("all time").paging();
  command.list("feed", "events",
               {{"id"},
                {"time", "TIME", time_cell},
                {"author_id"},
                {"username", "USER"},
                {"action_name", "ACTION"},
                {"target_type", "TARGET"},
                {"target_id", ">ID"},
                {"project_id"},
                {"project", "PROJECT"}});
}

void add_deployments(Command& program) {
  ActivityCommand command(
      program.add("deployments", "List successful deployments", "spanfold deployments --project shop/orders/payment"));
  command.subject()
      .tier()
      .api()
      .parameters("--service NAME", "Only the projects of this name")
      .window("now-90d")
      .paging();
  command.list("deployments", "deployments",
               {{"id"},
                {"time", "TIME", time_cell},
                {"project", "PROJECT"},
                {"environment", "ENVIRONMENT"},
                {"ref", "REF"},
                {"sha", "SHA", short_sha_cell},
                {"merge_request_ids", "MERGE REQUESTS", list_cell}});
}

void add_dora(Command& program) {
  ActivityCommand command(
      program.add("dora", "Compute DORA's four measures", "spanfold dora --group shop --interval month"));
  command.subject()
      .tier()
      .api()
      .parameter("--interval day|week|month|all", "The periods [default: day]")
      .parameter("--tz ZONE", "Whose days [default: UTC]")
      .window("now-90d");
  command.list("dora", "points",
               {{"date", "DATE"},
                {"deployments", ">DEPLOYMENTS"},
                {"deployment_frequency", ">A DAY", rate_cell},
                {"lead_time_s", ">LEAD TIME", seconds_cell},
                {"incidents", ">INCIDENTS"},
                {"time_to_restore_s", ">TIME TO RESTORE", seconds_cell},
                {"change_failure_rate", ">FAILURE RATE", percent_cell}});
}

void print_chart(const json::value& report, const json::value& chart) {
  fmt::print("{}: {}\n", printable(cell(report.at("title"))), printable(cell(chart.at("title"))));
  const std::string measure = cell(chart.at("measure"));
  const auto format = measure == "count"           ? cell
                      : measure.ends_with("_s")    ? seconds_cell
                      : measure.ends_with("_rate") ? percent_cell
                                                   : rate_cell;
  const json::array& all_series = chart.at("series").as_array();
  std::vector<std::string> line{"PERIOD"};
  for (const json::value& series : all_series) line.push_back('>' + cell(series.at("label")));
  Table table(line);
  for (size_t i = 0; const json::value& period : chart.at("periods").as_array()) {
    line = {cell(period)};
    for (const json::value& series : all_series) line.push_back(format(series.at("values").at(i)));
    table.add(line);
    ++i;
  }
  table.print();
  fmt::print("\n");
}

// One row for each value.
void flatten_chart(const json::value& report, const json::value& chart, json::array& rows) {
  for (const json::value& series : chart.at("series").as_array()) {
    for (size_t i = 0; const json::value& period : chart.at("periods").as_array()) {
      rows.push_back(json::object{{"report", report.at("key")},
                                  {"chart", chart.at("title")},
                                  {"series", series.at("label")},
                                  {"period", period},
                                  {"value", series.at("values").at(i++)}});
    }
  }
}

void print_insights(const json::object& reply, bool csv) {
  json::array rows;
  for (const json::value& report : reply.at("reports").as_array()) {
    for (const json::value& chart : report.at("charts").as_array()) {
      csv ? flatten_chart(report, chart, rows) : print_chart(report, chart);
    }
  }
  if (csv) print_csv(rows, {{"report"}, {"chart"}, {"series"}, {"period"}, {"value"}});
  print_freshness(reply);
  for (const json::value& warning : reply.at("warnings").as_array())
    fmt::print(stderr, "Line {}: {}\n", cell(warning.at("line")), printable(cell(warning.at("message"))));
}

void add_insights(Command& program) {
  Command& declared = program.add("insights", "Compute the charts of a GitLab insights.yml",
                                  "spanfold insights --group shop .gitlab/insights.yml");
  const std::string& file = declared.argument("FILE", "The YAML");
  ActivityCommand command(declared);
  command.subject()
      .api()
      .parameter("--to TIME", "Periods count back from here [default: now]")
      .parameter("--tz ZONE", "Whose days [default: UTC]");
  declared.action([api = command.api(), &csv = command.csv(), &file] {
    const std::string reply =
        api.client().send({"POST", "/api/v1/activity/insights", api.query(), "application/yaml", read_file(file)});
    api.print(parse_json(reply), [&](const json::object& body) { print_insights(body, csv); });
    return kDone;
  });
}

}  // namespace

void add_activity_commands(Command& program) {
  for (const auto add : {add_contributions, add_calendar, add_feed, add_deployments, add_dora, add_insights})
    add(program);
}

}  // namespace spanfold::cli
