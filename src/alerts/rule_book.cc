#include "alerts/rule_book.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/ranges.h>

#include "base/text.h"
#include "store/records.h"
#include "store/tables.h"

namespace spanfold::alerts {
namespace {

constexpr size_t kMostRules = 500;

store::Record record_of(const Rule& rule) {
  return {rule.name, json::object{{"rule", rule.written},
                                  {"created", unix_nanos(rule.created)},
                                  {"muted_until", unix_nanos(rule.muted_until)}}};
}

Rule rule_from(std::string name, const json::value& body) {
  Rule rule = Rule::parse(std::move(name), body.at("rule").as_object());
  rule.created = from_unix_nanos(body.at("created").as_int64());
  rule.muted_until = from_unix_nanos(body.at("muted_until").as_int64());
  return rule;
}

json::array scope_of(const Rule& rule) {
  return {rule.written.at("on"), rule.terms.empty() ? json::value() : rule.written.at("filters")};
}

}  // namespace

std::vector<Rule> rules_of(store::Reader& reader) {
  std::vector<Rule> rules;
  for (const auto& [name, body] : read_records(reader, store::kAlertRules)) rules.push_back(rule_from(name, body));
  return rules;
}

Rule find_rule(store::Reader& reader, std::string_view name) {
  const auto body = find_record(reader, store::kAlertRules, name);
  if (!body) fail(Fault::kNotFound, "there is no rule {}: `spanfold alerts rules` lists them", excerpt(name));
  return rule_from(std::string(name), *body);
}

void check_receiver(const Rule& rule, const Receivers& receivers) {
  if (rule.receiver.empty() || receivers.contains(rule.receiver)) return;
  const std::string known = receivers.empty() ? "none" : fmt::to_string(fmt::join(receivers | std::views::keys, ", "));
  throw BadField(
      "receiver",
      fmt::format("`receiver` must be one that the operator has named with --receiver, and the server has {}", known));
}

void save_rules(store::Store& store, const Tenant& tenant, std::span<Rule> rules, bool prune) {
  store::Reader reader(store, tenant);
  std::map<std::string, Rule> others;
  for (Rule& rule : rules_of(reader)) others.emplace(rule.name, rule);
  std::vector<store::Record> records;
  for (Rule& rule : rules) {
    const auto former = others.extract(rule.name);
    rule.created = former && scope_of(former.mapped()) == scope_of(rule) ? former.mapped().created : now();
    if (former) rule.muted_until = former.mapped().muted_until;
    records.push_back(record_of(rule));
  }
  if (rules.size() + (prune ? 0 : others.size()) > kMostRules)
    fail(Fault::kInvalid, "a tenant has at most {} rules: use `by` for similar ones", kMostRules);
  for (const auto& [name, rule] : others) {
    if (prune) records.push_back({name});
  }
  write_records(store, tenant, store::kAlertRules, records);
}

Rule delete_rule(store::Store& store, const Tenant& tenant, std::string_view name) {
  store::Reader reader(store, tenant);
  Rule rule = find_rule(reader, name);
  write_record(store, tenant, store::kAlertRules, {rule.name});
  return rule;
}

Rule mute_rule(store::Store& store, const Tenant& tenant, std::string_view name, Timestamp until) {
  store::Reader reader(store, tenant);
  Rule rule = find_rule(reader, name);
  rule.muted_until = until;
  write_record(store, tenant, store::kAlertRules, record_of(rule));
  return rule;
}

}  // namespace spanfold::alerts
