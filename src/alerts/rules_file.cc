#include "alerts/rules_file.h"

#include <set>

#include <fmt/ranges.h>

#include "alerts/rule_book.h"
#include "base/text.h"
#include "formats/yaml.h"

namespace spanfold::alerts {
namespace {

namespace yaml = formats::yaml;

void refuse_repeats(const yaml::Mapping& mapping) {
  for (const auto& [key, value, line] : mapping.repeats())
    fail(Fault::kInvalid, "line {}: {} is given twice", line, excerpt(key));
}

json::value field_of(const yaml::Mapping& rule, const std::string& key) {
  if (key == "filters") {
    const std::vector<std::string> filters = rule.list(key);
    return json::array(filters.begin(), filters.end());
  }
  if (key == "labels") {
    const yaml::Mapping written(rule.get(key), key);
    refuse_repeats(written);
    json::object labels;
    for (const auto& label : written.entries()) labels[label.key] = written.text(label.key);
    return labels;
  }
  const std::string text = rule.text(key);
  if (key != "above" && key != "below" && key != "min_count") return json::value(text);
  if (const auto whole = parse_number<int64_t>(text)) return *whole;
  return parse_number<double>(text) ? json::value(*parse_number<double>(text)) : json::value(text);
}

Rule read_rule(const yaml::Mapping::Entry& entry, const Receivers& receivers) {
  const yaml::Mapping mapping(entry.value, "the rule " + excerpt(entry.key));
  refuse_repeats(mapping);
  json::object written;
  for (const auto& field : mapping.entries()) {
    if (field.key != "name" && !field.value.IsNull()) written[field.key] = field_of(mapping, field.key);
  }
  try {
    Rule rule = Rule::parse(entry.key, std::move(written));
    check_receiver(rule, receivers);
    return rule;
  } catch (const BadField& error) {
    const auto field = std::ranges::find(mapping.entries(), error.field(), &yaml::Mapping::Entry::key);
    fail(Fault::kInvalid, "line {}: {}", field == mapping.entries().end() ? entry.line : field->line, error.what());
  }
}

std::vector<yaml::Mapping::Entry> rules_in(const YAML::Node& document) {
  const yaml::Mapping file(document, "the file");
  refuse_repeats(file);
  for (const auto& [key, value, line] : file.entries()) {
    // A key with a dot is a place for anchors.
    if (key != "rules" && !key.starts_with('.'))
      fail(Fault::kInvalid, "line {}: {} must be under `rules:`", line, excerpt(key));
  }
  const YAML::Node& rules = file.get("rules");
  if (!rules.IsSequence()) {
    const yaml::Mapping by_name(rules, "rules");
    refuse_repeats(by_name);
    return by_name.entries();
  }
  std::vector<yaml::Mapping::Entry> entries;
  for (std::set<std::string> names; const YAML::Node& rule : rules) {
    const std::string name = yaml::text_of(yaml::Mapping(rule, "a rule").get("name"), "name");
    if (!names.insert(name).second) yaml::refuse(rule, "{} is given twice", excerpt(name));
    entries.push_back({name, rule, yaml::line_of(rule)});
  }
  return entries;
}

void emit(YAML::Emitter& out, const json::value& value) {
  if (value.is_object()) {
    out << YAML::BeginMap;
    for (const auto& [key, member] : value.get_object()) emit(out << std::string(key), member);
    out << YAML::EndMap;
  } else if (value.is_array()) {
    out << YAML::BeginSeq;
    for (const json::value& item : value.get_array()) emit(out, item);
    out << YAML::EndSeq;
  } else {
    value.is_null() ? out << YAML::Null : out << (value.is_string() ? std::string(value.get_string()) : to_text(value));
  }
}

}  // namespace

std::vector<Rule> read_rules_file(std::string_view text, const Receivers& receivers) {
  constexpr size_t kMostFaults = 20;
  std::vector<Rule> rules;
  std::vector<std::string> faults;
  for (const auto& entry : rules_in(yaml::load(text))) {
    try {
      if (faults.size() < kMostFaults) rules.push_back(read_rule(entry, receivers));
    } catch (const Error& error) {
      faults.emplace_back(error.what());
    }
  }
  if (!faults.empty()) fail(Fault::kInvalid, "{}", fmt::join(faults, "; "));
  return rules;
}

std::string write_rules_file(std::span<const Rule> rules) {
  json::object by_name;
  for (const Rule& rule : rules) by_name[rule.name] = rule.written;
  YAML::Emitter out;
  emit(out, json::object{{"rules", by_name}});
  return std::string(out.c_str()) + '\n';
}

}  // namespace spanfold::alerts
