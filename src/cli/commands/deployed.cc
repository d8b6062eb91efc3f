#include <fmt/core.h>

#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/files/git.h"
#include "cli/output/table.h"

namespace spanfold::cli {
namespace {

constexpr auto kDeploymentsPath = "/api/v1/activity/deployments";

// A change is a commit on the first-parent line, whose time is when it got there.
json::array commits_in(const std::string& checkout, const std::string& range) {
  const auto lines = ask_git(
      checkout, {"log", "--first-parent", "--no-show-signature", "--format=%H %ct", "--end-of-options", range, "--"});
  if (!lines) fail(Fault::kInvalid, "git can't list the commits of {}", excerpt(checkout));
  json::array commits;
  for (const std::string& line : *lines)
    commits.push_back(json::object{{"id", split(line, ' ').front()}, {"merged_at", split(line, ' ').back()}});
  return commits;
}

void add_checkout(json::object& deployment, const std::string& checkout, const json::value& last_sha) {
  const auto head = ask_git(checkout, {"rev-parse", "--verify", "HEAD"});
  if (!head) fail(Fault::kInvalid, "{} is no checkout with a commit: give --git DIR, or --sha", excerpt(checkout));
  const std::string last = last_sha.is_string() ? std::string(last_sha.get_string()) : "";
  const bool has_last =
      !last.empty() && ask_git(checkout, {"rev-parse", "--verify", "--quiet", "--end-of-options", last + "^{commit}"});
  if (!last.empty() && !has_last)
    log::warning(
        "the checkout lacks {}, which was deployed last, so only its head counts for lead time: clone more of the "
        "history",
        excerpt(last));
  deployment["sha"] = head->front();
  deployment["changes"] = commits_in(checkout, has_last ? last + "..HEAD" : "HEAD^!");
}

void add_deployed(Command& command) {
  const std::string& project = command.required("--project PATH", "As group/name; an unknown one is made");
  const std::string& environment = command.required("--environment NAME", "Its tier follows from its name");
  const std::string& checkout = command.text("--git DIR", "The checkout that was deployed", ".");
  const std::string& sha = command.text("--sha SHA", "Instead of a checkout; lead time is then unknown");
  const std::string& status = command.text("--status STATUS", "success, failed or canceled", "success");
  const std::string& ref = command.text("--ref NAME", "The branch or tag");
  const std::string& release = command.text("--release VERSION", "The version that it brings");
  const std::vector<std::string>& services =
      command.texts("--service NAME", "Whose charts it marks, if not the project's namesake's");
  command.action([&, api = ApiOptions(command).json()] {
    client::Client client = api.client();
    json::object deployment{{"project", project},
                            {"environment", environment},
                            {"sha", sha},
                            {"status", status},
                            {"ref", ref},
                            {"version", release},
                            {"services", json::array(services.begin(), services.end())},
                            {"changes", json::array()}};
    if (sha.empty())
      add_checkout(
          deployment, checkout,
          client.get(fmt::format("{}/last", kDeploymentsPath), {{"project", project}, {"environment", environment}})
              .at("sha"));
    api.print(client.post(kDeploymentsPath, deployment), [&](const json::object&) {
      fmt::print("Recorded the deployment of {}. Changes since the last: {}.\n",
                 cell(deployment.at("sha")).substr(0, 8), deployment.at("changes").as_array().size());
    });
    return kDone;
  });
}

void add_incident(Command& command) {
  const std::string& project = command.required("--project PATH", "As group/name; an unknown one is made");
  const std::string& id = command.required("--id ID", "Its name in your own tracker");
  const std::string& created = command.text("--created-at TIME", "When it began [default: as recorded, or now]");
  const std::string& closed = command.text("--closed-at TIME", "When it ended, such as now");
  command.action([&, api = ApiOptions(command).json()] {
    json::object incident{{"project", project}, {"id", id}};
    if (!created.empty()) incident["created_at"] = created;
    if (!closed.empty()) incident["closed_at"] = closed;
    api.print(api.client().post("/api/v1/activity/incidents", incident),
              [&](const json::object&) { fmt::print("The incident is {}.\n", closed.empty() ? "open" : "closed"); });
    return kDone;
  });
}

}  // namespace

void add_pipeline_commands(Command& program) {
  add_deployed(program.add("deployed", "Record a deployment, from a pipeline",
                           "spanfold deployed --project shop/cart --environment production"));
  add_incident(program.add("incident", "Record that an incident began or ended",
                           "spanfold incident --project shop/cart --id INC-7 --closed-at now"));
}

}  // namespace spanfold::cli
