#include "errors/grouping/browser.h"

#include <deque>
#include <unordered_map>

#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include "base/embedded.h"

namespace spanfold::errors {

EmbeddedFiles browser_rule_files();

namespace {

constexpr size_t kLongestUserAgent = 1024;
constexpr size_t kMostRemembered = 4096;

struct BrowserRule {
  BrowserRule(const std::string& pattern, std::string family)
      : pattern(pattern, RE2::Latin1), family(std::move(family)) {}

  RE2 pattern;
  std::string family;  // `$1` stands for the pattern's first group.
};

std::deque<BrowserRule> load_rules() {
  std::deque<BrowserRule> rules;
  const YAML::Node file = YAML::Load(std::string(browser_rule_files().front().content));
  for (const YAML::Node& rule : file["user_agent_parsers"]) {
    rules.emplace_back(rule["regex"].as<std::string>(), rule["family_replacement"].as<std::string>("$1"));
  }
  return rules;
}

std::string apply_rules(std::string_view user_agent) {
  static const std::deque<BrowserRule> kRules = load_rules();
  for (const BrowserRule& rule : kRules) {
    if (!RE2::PartialMatch(user_agent, rule.pattern)) continue;
    std::string family = rule.family;
    std::string group;
    if (const size_t place = family.find("$1"); place != std::string::npos) {
      RE2::PartialMatch(user_agent, rule.pattern, &group);
      family.replace(place, 2, group);
    }
    return family;
  }
  return "Other";
}

}  // namespace

std::string browser_family(std::string_view user_agent) {
  if (user_agent.empty()) return "";
  // There are hundreds of rules to try, and few distinct headers.
  thread_local std::unordered_map<std::string, std::string> remembered;
  if (remembered.size() == kMostRemembered) remembered.clear();
  const auto [entry, is_new] = remembered.try_emplace(std::string(user_agent.substr(0, kLongestUserAgent)));
  if (is_new) entry->second = apply_rules(entry->first);
  return entry->second;
}

}  // namespace spanfold::errors
