#include "alerts/messages.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/http/url.h"
#include "base/text.h"

namespace spanfold::alerts {
namespace {

std::string page_of(const Sender& sender, std::string_view path) {
  return fmt::format("{}{}{}", sender.base_url, path,
                     sender.tenant == Tenant() ? "" : "?tenant=" + percent_encode(sender.tenant.name()));
}

json::value trace_url(const Sender& sender, const Alert& alert) {
  return alert.trace.empty() ? json::value() : json::value(page_of(sender, "/trace/" + alert.trace));
}

json::value for_webhook(const Sender& sender, const Notification& notification) {
  const Alert& alert = notification.alert;
  return json::object{{"id", notification.id(sender.tenant)},
                      {"tenant", sender.tenant.name()},
                      {"rule", alert.rule},
                      {"group", alert.group},
                      {"state", kStateNames[std::to_underlying(alert.state)]},
                      {"value", alert.value},
                      {"since", format_time(alert.since)},
                      {"url", sender.base_url + alert.link},
                      {"summary", alert.summary},
                      {"detail", alert.detail},
                      {"trace_url", trace_url(sender, alert)},
                      {"labels", alert.labels}};
}

json::value for_alertmanager(const Sender& sender, std::span<const Notification> notifications) {
  json::array alerts;
  for (const auto& [key, alert] : notifications) {
    json::object labels = alert.labels;
    labels["alertname"] = alert.rule;
    labels["tenant"] = sender.tenant.name();
    if (!alert.group.empty()) labels["group"] = alert.group;
    json::object annotations{{"summary", alert.summary}, {"description", alert.detail}};
    if (!alert.trace.empty()) annotations["trace_url"] = trace_url(sender, alert);
    alerts.push_back(
        json::object{{"labels", labels},
                     {"annotations", annotations},
                     {"startsAt", format_time(alert.fired_at)},
                     {"endsAt", format_time(alert.state == State::kResolved ? alert.since : now() + sender.valid_for)},
                     {"generatorURL", sender.base_url + alert.link}});
  }
  return alerts;
}

// Slack takes 50 blocks, each of 3,000 characters, and reads <...> as a link or a mention.
constexpr size_t kMostShownInSlack = 15;
constexpr size_t kLongestInSlack = 2'900;

std::string slack_escaped(std::string_view text) {
  std::string escaped;
  for (size_t i = 0; i < text.size() && escaped.size() < kLongestInSlack; ++i)
    escaped += text[i] == '&' ? "&amp;" : text[i] == '<' ? "&lt;" : text[i] == '>' ? "&gt;" : text.substr(i, 1);
  return repair_utf8(escaped);
}

json::object slack_text(std::string_view text) {
  return {{"type", "section"},
          {"text", json::object{{"type", "plain_text"}, {"text", slack_escaped(text)}, {"emoji", false}}}};
}

json::object slack_links(const std::vector<std::pair<std::string, std::string_view>>& links) {
  json::array elements;
  for (const auto& [url, words] : links)
    elements.push_back(json::object{
        {"type", "mrkdwn"}, {"text", fmt::format("<{}|{}>", slack_escaped(url), words)}, {"verbatim", true}});
  return {{"type", "context"}, {"elements", elements}};
}

std::string headline_of(const Sender& sender, const Alert& alert) {
  return fmt::format("{}: {}{}: {}", alert.state == State::kResolved ? "Resolved" : "Firing", alert.rule,
                     sender.tenant == Tenant() ? "" : fmt::format(" ({})", sender.tenant.name()), alert.summary);
}

json::value for_slack(const Sender& sender, std::span<const Notification> notifications) {
  json::array blocks;
  for (const auto& [key, alert] : notifications.first(std::min(notifications.size(), kMostShownInSlack))) {
    std::string text = fmt::format("{}\nSince {} UTC\n{}", headline_of(sender, alert),
                                   format_time(alert.since).substr(0, 19), alert.detail);
    for (const auto& [name, value] : alert.labels)
      text += fmt::format("\n{}={}", std::string_view(name), std::string_view(value.as_string()));
    blocks.push_back(slack_text(trim(text)));
    std::vector<std::pair<std::string, std::string_view>> links{{sender.base_url + alert.link, "Open in Spanfold"}};
    if (!alert.trace.empty()) links.emplace_back(page_of(sender, "/trace/" + alert.trace), "Example trace");
    blocks.push_back(slack_links(links));
  }
  std::string headline = headline_of(sender, notifications[0].alert);
  if (notifications.size() > 1) headline += fmt::format(", the first of {} alerts", notifications.size());
  if (notifications.size() > kMostShownInSlack) {
    blocks.push_back(slack_text(fmt::format("And {} more.", notifications.size() - kMostShownInSlack)));
    blocks.push_back(slack_links({{page_of(sender, "/alerts"), "All alerts"}}));
  }
  return json::object{
      {"text", slack_escaped(headline)}, {"mrkdwn", false}, {"unfurl_links", false}, {"blocks", blocks}};
}

}  // namespace

size_t most_in_message(Receiver::Kind kind) { return kind == Receiver::Kind::kWebhook ? 1 : 2'000; }

std::string write_message(Receiver::Kind kind, const Sender& sender, std::span<const Notification> notifications) {
  if (kind == Receiver::Kind::kWebhook) return to_text(for_webhook(sender, notifications[0]));
  return to_text((kind == Receiver::Kind::kSlack ? for_slack : for_alertmanager)(sender, notifications));
}

}  // namespace spanfold::alerts
