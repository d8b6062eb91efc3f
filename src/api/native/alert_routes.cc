#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <ranges>

#include "alerts/notifier.h"
#include "alerts/preview.h"
#include "alerts/rule_book.h"
#include "alerts/rules_file.h"
#include "api/audit.h"
#include "api/json_body.h"
#include "api/native/query.h"
#include "base/text.h"

namespace spanfold::api {
namespace {

using namespace std::chrono_literals;

json::object rule_json(const alerts::Rule& rule) {
  json::object object = rule.written;
  object["name"] = rule.name;
  object["created"] = format_time(rule.created);
  object["muted_until"] = rule.muted_until > now() ? json::value(format_time(rule.muted_until)) : json::value();
  return object;
}

// A reply can be sent back as it is.
alerts::Rule rule_in(const Request& request, std::string name) {
  json::value body = parse_json(request.body);
  if (!body.is_object()) fail(Fault::kInvalid, "a rule is a JSON object");
  for (const char* field : {"name", "created", "muted_until", "trouble", "meta"}) body.get_object().erase(field);
  return alerts::Rule::parse(std::move(name), std::move(body.get_object()));
}

Reply get_alerts(const Services& services, Request& request) {
  const int64_t limit = request.parameters.integer("limit", 0, Paging::kLargestLimit).value_or(200);
  store::Reader reader = begin_query(services, request);
  std::vector<alerts::Alert> all;
  for (const auto& [rule, open] : alerts::read_evaluation_state(reader).open)
    std::ranges::copy(open | std::views::values, std::back_inserter(all));
  std::ranges::stable_sort(all, std::greater(),
                           [](const alerts::Alert& alert) { return std::pair(alert.state, alert.since); });
  std::ranges::move(alerts::read_history(reader, limit), std::back_inserter(all));
  json::array rows;
  for (const alerts::Alert& alert : all) {
    rows.push_back(json::object{
        {"rule", alert.rule},
        {"group", alert.group},
        {"state", alerts::kStateNames[std::to_underlying(alert.state)]},
        {"value", alert.value},
        {"since", format_time(alert.since)},
        {"fired_at", alert.fired_at == kEarliest ? json::value() : json::value(format_time(alert.fired_at))},
        {"summary", alert.summary},
        {"detail", alert.detail},
        {"path", alert.link}});
  }
  return query_reply({{"alerts", std::move(rows)}}, reader);
}

Reply get_rules(const Services& services, Request& request) {
  const bool wants_file = request.parameters.choice("format", {"json", "yaml"}) == 1;
  store::Reader reader = begin_query(services, request);
  const std::vector<alerts::Rule> rules = alerts::rules_of(reader);
  if (wants_file) return {.content_type = "application/yaml", .body = alerts::write_rules_file(rules)};
  const std::map<std::string, std::string> troubles = alerts::read_evaluation_state(reader).troubles;
  json::array rows;
  for (const alerts::Rule& rule : rules) {
    json::object& row = rows.emplace_back(rule_json(rule)).as_object();
    if (troubles.contains(rule.name)) row["trouble"] = troubles.at(rule.name);
  }
  return query_reply({{"rules", std::move(rows)}}, reader);
}

Reply apply_rules(const Services& services, Request& request) {
  const bool prune = request.parameters.flag("prune");
  const bool dry_run = request.parameters.flag("dry_run");
  request.parameters.finish();
  std::vector<alerts::Rule> rules = alerts::read_rules_file(request.body, services.settings.receivers);
  if (!dry_run) {
    alerts::save_rules(services.store, request.tenant, rules, prune);
    audit(services, request, "rule.apply", fmt::format("a file of {}", rules.size()),
          prune ? "pruning the others" : "");
  }
  json::array rows;
  std::ranges::transform(rules, std::back_inserter(rows), rule_json);
  return json_reply(json::object{{"rules", std::move(rows)}});
}

Reply get_rule(const Services& services, Request& request) {
  request.parameters.finish();
  store::Reader reader(services.store, request.tenant);
  return json_reply(rule_json(alerts::find_rule(reader, request.segments.at("name"))));
}

Reply put_rule(const Services& services, Request& request) {
  request.parameters.finish();
  alerts::Rule rule = rule_in(request, request.segments.at("name"));
  check_receiver(rule, services.settings.receivers);
  alerts::save_rules(services.store, request.tenant, {&rule, 1});
  audit(services, request, "rule.save", rule.name);
  return json_reply(rule_json(rule));
}

Reply delete_rule(const Services& services, Request& request) {
  request.parameters.finish();
  const alerts::Rule rule = alerts::delete_rule(services.store, request.tenant, request.segments.at("name"));
  audit(services, request, "rule.delete", rule.name);
  return json_reply(rule_json(rule));
}

Reply mute_rule(const Services& services, Request& request) {
  request.parameters.finish();
  const auto duration = parse_duration(JsonBody(request.body, {"for"}).required_text("for"));
  if (!duration || duration > std::chrono::days(90))
    fail(Fault::kInvalid, "`for` must be a duration of up to 90d, such as 2h; 0s ends a mute");
  const alerts::Rule rule =
      alerts::mute_rule(services.store, request.tenant, request.segments.at("name"), now() + *duration);
  audit(services, request, "rule.mute", rule.name, format_duration(*duration));
  return json_reply(rule_json(rule));
}

Reply preview_rule(const Services& services, Request& request) {
  constexpr size_t kMostFirings = 500;
  const alerts::Rule rule = rule_in(request, "preview");
  const Duration step = rule.has_limit() ? std::chrono::ceil<std::chrono::seconds>(rule.window) : 15min;
  const Timestamp end = rule.has_limit() ? align_down(now(), step) : now();
  const Window window{end - step * std::clamp<int64_t>(24h / step, 1, 5'000), end};
  const Buckets buckets(window, step);
  store::Reader reader = begin_query(services, request);
  const alerts::Preview preview = alerts::preview(reader, rule, window, buckets);
  json::array points;
  for (size_t i = 0; const std::optional<double> value : preview.values)
    points.push_back(json::object{{"time", format_time(buckets.start(i++))},
                                  {"value", value ? json::value(*value) : json::value()}});
  json::array firings;
  for (const auto& [group, during, worst] :
       std::span(preview.firings).last(std::min(preview.firings.size(), kMostFirings)))
    firings.push_back(json::object{
        {"group", group}, {"from", format_time(during.from)}, {"to", format_time(during.to)}, {"value", worst}});
  return query_reply({{"points", std::move(points)},
                      {"step_s", step / 1s},
                      {"firings", std::move(firings)},
                      {"total_firings", preview.firings.size()}},
                     reader, window);
}

Reply get_receivers(const Services& services, Request& request) {
  request.parameters.finish();
  json::array rows;
  for (const auto& [name, receiver] : services.settings.receivers)
    rows.push_back(
        json::object{{"name", name}, {"kind", alerts::Receiver::kKindNames[std::to_underlying(receiver.kind())]}});
  return json_reply(json::object{{"receivers", std::move(rows)}});
}

// One at a time, so that a receiver which hangs holds one thread.
Reply test_receiver(const Services& services, const std::shared_ptr<std::mutex>& testing, Request& request) {
  request.parameters.finish();
  const auto receiver = services.settings.receivers.find(request.segments.at("name"));
  if (receiver == services.settings.receivers.end())
    fail(Fault::kNotFound, "the server has no receiver {}", excerpt(request.segments.at("name")));
  const std::unique_lock turn(*testing, std::try_to_lock);
  if (!turn) fail(Fault::kOverloaded, "another test is under way");
  const auto refusal =
      alerts::Notifier(services.store, receiver->second, services.url, services.settings.alert_interval)
          .send_test(request.tenant, request.cancel);
  return json_reply(json::object{{"taken", !refusal}, {"reason", refusal.value_or("")}});
}

}  // namespace

void add_alert_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view method, std::string_view path, TokenScope scope,
                       Reply (*handler)(const Services&, Request&)) {
    routes.push_back({method, path, scope, Handler(std::bind_front(handler, services))});
  };
  add("GET", "/api/v1/alerts", TokenScope::kRead, get_alerts);
  add("POST", "/api/v1/alerts/preview", TokenScope::kRead, preview_rule);
  add("GET", "/api/v1/alerts/receivers", TokenScope::kRead, get_receivers);
  routes.push_back({"POST", "/api/v1/alerts/receivers/{name}/test", TokenScope::kMember,
                    Handler(std::bind_front(test_receiver, services, std::make_shared<std::mutex>()))});
  add("GET", "/api/v1/alerts/rules", TokenScope::kRead, get_rules);
  add("PUT", "/api/v1/alerts/rules", TokenScope::kMember, apply_rules);
  add("GET", "/api/v1/alerts/rules/{name}", TokenScope::kRead, get_rule);
  add("PUT", "/api/v1/alerts/rules/{name}", TokenScope::kMember, put_rule);
  add("POST", "/api/v1/alerts/rules/{name}/mute", TokenScope::kMember, mute_rule);
  add("DELETE", "/api/v1/alerts/rules/{name}", TokenScope::kMember, delete_rule);
}

}  // namespace spanfold::api
