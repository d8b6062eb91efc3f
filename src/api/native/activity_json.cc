#include "api/native/activity_json.h"

#include <numeric>

#include "activity/layout/tables.h"
#include "api/native/query.h"
#include "base/json.h"

namespace spanfold::api {
namespace {

json::value id_or_null(int64_t id) { return id == 0 ? json::value() : json::value(id); }
template <typename Number>
json::value or_null(const std::optional<Number>& number) {
  return number ? json::value(*number) : json::value();
}

}  // namespace

json::object item_json(const activity::Contributor& contributor) {
  const std::vector<uint64_t>& counts = contributor.counts;
  json::object item{{"user_id", contributor.id}, {"username", text_or_null(contributor.username)}};
  for (size_t kind = 0; kind < counts.size(); ++kind) item[activity::kContributionNames.at(kind)] = counts[kind];
  item["total"] = std::reduce(counts.begin(), counts.end());
  return item;
}

json::object item_json(const activity::CalendarDay& day) {
  return {{"date", activity::format_date(day.date)}, {"count", day.count}};
}

json::object item_json(const activity::Event& event) {
  return {{"id", event.id},
          {"time", format_time(event.time)},
          {"author_id", event.author_id},
          {"username", text_or_null(event.username)},
          {"project_id", id_or_null(event.project_id)},
          {"project", text_or_null(event.project)},
          {"group_id", id_or_null(event.group_id)},
          {"action", event.action},
          {"action_name", text_or_null(name_of(activity::actions(), event.action))},
          {"target_type", text_or_null(event.target_type)},
          {"target_id", id_or_null(event.target_id)}};
}

json::object item_json(const activity::DoraPoint& point) {
  return {{"date", point.date},
          {"deployments", point.deployments},
          {"deployment_frequency", point.deployment_frequency},
          {"lead_time_s", or_null(point.lead_time_s)},
          {"time_to_restore_s", or_null(point.time_to_restore_s)},
          {"incidents", point.incidents},
          {"change_failure_rate", or_null(point.change_failure_rate)}};
}

json::object item_json(const activity::Deployment& deployment) {
  return {{"id", deployment.id},
          {"time", format_time(deployment.time)},
          {"project_id", deployment.project_id},
          {"project", deployment.project},
          {"environment", deployment.environment},
          {"ref", deployment.ref},
          {"sha", deployment.sha},
          {"version", deployment.version},
          {"merge_request_ids", json::array(deployment.merge_request_ids.begin(), deployment.merge_request_ids.end())}};
}

json::object item_json(const activity::TableStatus& table) {
  return {{"name", table.name},
          {"rows", or_null(table.rows)},
          {"synced_at", time_or_null(table.state.synced_at)},
          {"pending", table.state.pending}};
}

json::object item_json(const activity::Warning& warning) {
  return {{"line", warning.line}, {"message", warning.message}};
}

json::array entries_json(const std::vector<activity::Entry>& entries, std::string_view handle_name) {
  json::array array;
  for (const auto& [id, handle, name] : entries)
    array.push_back(json::object{{"id", id}, {handle_name, handle}, {"name", name}});
  return array;
}

json::object chart_json(const activity::Chart& chart, const activity::ChartData& data) {
  json::array all;
  for (const activity::ChartSeries& series : data.series) {
    json::array values;
    for (const std::optional<double>& value : series.values) {
      values.push_back(data.measure == "count" ? json::value(static_cast<uint64_t>(value.value_or(0)))
                                               : or_null(value));
    }
    all.push_back(json::object{{"label", series.label}, {"values", std::move(values)}});
  }
  return {{"title", chart.title},     {"description", chart.description},
          {"type", chart.type},       {"group_by", name_of(chart.group_by)},
          {"measure", data.measure},  {"periods", json::array(data.periods.begin(), data.periods.end())},
          {"series", std::move(all)}, {"warnings", items_json(data.warnings)}};
}

}  // namespace spanfold::api
