#include "activity/files/insights_file.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "activity/layout/tables.h"
#include "base/error.h"
#include "base/size.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

constexpr size_t kMostFileBytes = kMiB;
constexpr size_t kMostCharts = 300;
constexpr size_t kMostListItems = 1000;
constexpr size_t kMostTextBytes = 4 * kKiB;
constexpr size_t kMostMerges = 100;  // Into one mapping. Aliases can multiply, or refer to themselves.
constexpr size_t kMostKeys = 1000;
constexpr int kMostPeriods = 4000;
constexpr size_t kMostValues = 1'000'000;

template <typename... Args>
[[noreturn]] void refuse(const YAML::Node& node, fmt::format_string<Args...> problem, Args&&... args) {
  fail(Fault::kInvalid, "line {}: {}", std::max(node.Mark().line, 0) + 1,
       fmt::format(problem, std::forward<Args>(args)...));
}

std::string text_of(const YAML::Node& node, std::string_view name) {
  if (!node.IsScalar()) refuse(node, "{} must be a single value", name);
  if (node.Scalar().size() > kMostTextBytes) refuse(node, "{} is longer than {} bytes", name, kMostTextBytes);
  return repair_utf8(node.Scalar());
}

// A YAML mapping with its `<<` keys merged in, which yaml-cpp leaves undone. A key without a value is absent.
class Mapping {
 public:
  using Entry = std::pair<std::string, YAML::Node>;

  Mapping(const YAML::Node& node, std::string_view name) : node_(node), name_(name) { merge(node); }

  const YAML::Node& node() const { return node_; }
  const std::vector<Entry>& entries() const { return entries_; }

  const YAML::Node* find(std::string_view key) const {
    const auto entry = std::ranges::find(entries_, key, &Entry::first);
    return entry == entries_.end() || entry->second.IsNull() ? nullptr : &entry->second;
  }

  const YAML::Node& get(std::string_view key) const {
    if (const YAML::Node* value = find(key)) return *value;
    refuse(node_, "{} has no {}", name_, key);
  }

  std::string text(std::string_view key, std::string_view fallback = "") const {
    return find(key) ? text_of(get(key), key) : std::string(fallback);
  }

  // Without a fallback, the key is required.
  std::string choice(std::string_view key, std::initializer_list<std::string_view> choices,
                     std::string_view fallback = "") const {
    if (!find(key) && !fallback.empty()) return std::string(fallback);
    std::string value = text_of(get(key), key);
    if (std::ranges::count(choices, value) == 0) {
      refuse(get(key), "{} is {}, but must be one of {}", key, excerpt(value), fmt::join(choices, ", "));
    }
    return value;
  }

  // Without repeats. A single value is a list of one.
  std::vector<std::string> list(std::string_view key) const {
    if (!find(key)) return {};
    const YAML::Node& items = get(key);
    if (!items.IsSequence()) return {text_of(items, key)};
    if (items.size() > kMostListItems) refuse(items, "{} has more than {} items", key, kMostListItems);
    std::vector<std::string> texts;
    for (const YAML::Node& item : items) {
      std::string text = text_of(item, fmt::format("each item of {}", key));
      if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
    }
    return texts;
  }

 private:
  // The mapping's own keys win over merged ones, and an earlier merge over a later.
  void merge(const YAML::Node& source) {
    if (!source.IsMap()) refuse(source, "{} must be a mapping of keys to values", name_);
    if (++merges_ > kMostMerges) refuse(node_, "{} merges more than {} mappings", name_, kMostMerges);
    if (entries_.size() + source.size() > kMostKeys) refuse(node_, "{} has more than {} keys", name_, kMostKeys);
    std::vector<YAML::Node> merged;
    for (const auto& entry : source) {
      std::string key = text_of(entry.first, "a key");
      if (key != "<<") {
        if (std::ranges::count(entries_, key, &Entry::first) == 0) entries_.emplace_back(std::move(key), entry.second);
      } else if (entry.second.IsSequence()) {
        for (const YAML::Node& item : entry.second) merged.push_back(item);
      } else {
        merged.push_back(entry.second);
      }
    }
    for (const YAML::Node& other : merged) merge(other);
  }

  YAML::Node node_;
  std::string name_;
  std::vector<Entry> entries_;
  size_t merges_ = 0;
};

IssuablesQuery read_issuables(const Mapping& params) {
  const std::string type = params.choice("issuable_type", {"issue", "merge_request", "issues", "merge_requests"});
  const std::string state = params.choice("issuable_state", {"opened", "closed", "merged", "locked", "all"}, "opened");
  const std::string usual_field = state == "closed" || state == "merged" ? state + "_at" : "created_at";
  IssuablesQuery query{
      .merge_requests = type.starts_with("merge_request"),
      .state = code_named(states(), state),
      .filter_labels = params.list("filter_labels"),
      .collection_labels = params.list("collection_labels"),
      .period_field = params.choice("period_field", {"created_at", "closed_at", "merged_at"}, usual_field),
  };
  if (query.period_field == "merged_at" && !query.merge_requests) {
    refuse(params.node(), "issues are never merged: use issuable_type merge_request, or another state or period_field");
  }
  return query;
}

DoraQuery read_dora(const Mapping& params) {
  DoraQuery query{
      .metric = params.choice(
          "metric", {"deployment_frequency", "lead_time_for_changes", "time_to_restore_service", "change_failure_rate"},
          "deployment_frequency")};
  for (const std::string& name : params.list("environment_tiers")) {
    const auto tier = code_named(tiers(), name);
    if (!tier) {
      refuse(params.get("environment_tiers"), "environment_tiers has {}, but the tiers are {}", excerpt(name),
             fmt::join(std::views::transform(tiers(), &Code::name), ", "));
    }
    query.tiers.push_back(*tier);
  }
  if (query.tiers.empty()) query.tiers.push_back(kProduction);
  return query;
}

void read_periods(const Mapping& params, bool dora, Chart& chart) {
  const std::string unit =
      params.choice("group_by", {"day", "week", "month", "days", "weeks", "months"}, dora ? "day" : "all");
  chart.group_by = *parse_interval(unit.substr(0, unit.find('s')));
  const std::string_view usual = dora ? "15" : unit.starts_with("day") ? "30" : unit.starts_with("week") ? "4" : "12";
  const std::string limit = params.text("period_limit", usual);
  chart.period_limit = parse_number<int>(limit).value_or(0);
  if (chart.period_limit < 1 || chart.period_limit > kMostPeriods) {
    refuse(params.get("period_limit"), "period_limit is {}, but must be from 1 to {}", excerpt(limit), kMostPeriods);
  }
}

std::vector<std::string> read_only_projects(const Mapping& written) {
  const YAML::Node* projects = written.find("projects");
  return projects ? Mapping(*projects, "projects").list("only") : std::vector<std::string>();
}

Chart read_chart(const Mapping& written, const Mapping& report) {
  Chart chart{
      .title = written.text("title"),
      .description = written.text("description"),
      .type = written.choice("type", {"bar", "line", "stacked-bar"}),
      .only_projects = read_only_projects(written.find("projects") ? written : report),
  };
  const Mapping query(written.get("query"), "the query");
  const bool dora = query.choice("data_source", {"issuables", "dora"}, "issuables") == "dora";
  // In the older form the query is its own parameters.
  const Mapping params(query.find("params") ? query.get("params") : query.node(), "the query");
  if (dora) {
    chart.query = read_dora(params);
  } else {
    chart.query = read_issuables(params);
  }
  read_periods(params, dora, chart);
  return chart;
}

size_t count_values(const Chart& chart) {
  const auto* issuables = std::get_if<IssuablesQuery>(&chart.query);
  return static_cast<size_t>(chart.period_limit) * (1 + (issuables ? issuables->collection_labels.size() : 0));
}

YAML::Node load(std::string_view yaml) {
  if (yaml.size() > kMostFileBytes) fail(Fault::kTooLarge, "the YAML is larger than {}", format_size(kMostFileBytes));
  try {
    return YAML::Load(std::string(yaml));
  } catch (const YAML::Exception& error) {
    fail(Fault::kInvalid, "line {}, column {}: this is not YAML: {}", error.mark.line + 1, error.mark.column + 1,
         printable(error.msg));
  }
}

}  // namespace

std::vector<Report> read_insights_file(std::string_view yaml) {
  const Mapping file(load(yaml), "insights.yml");
  std::vector<Report> reports;
  size_t charts = 0;
  size_t values = 0;
  for (const auto& [key, node] : file.entries()) {
    if (key.starts_with('.')) continue;
    const Mapping written(node, "the report " + excerpt(key));
    Report& report = reports.emplace_back(Report{.key = key, .title = written.text("title", key)});
    if (!written.get("charts").IsSequence()) refuse(written.get("charts"), "charts must be a list");
    for (const YAML::Node& chart : written.get("charts")) {
      if (++charts > kMostCharts) refuse(chart, "the file has more than {} charts", kMostCharts);
      values += count_values(report.charts.emplace_back(read_chart(Mapping(chart, "the chart"), written)));
      if (values > kMostValues) refuse(chart, "the charts have more than {} values in all", kMostValues);
    }
  }
  return reports;
}

}  // namespace spanfold::activity
