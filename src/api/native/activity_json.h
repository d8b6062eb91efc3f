#pragma once

#include <vector>

#include "activity/reports/catalog.h"
#include "activity/reports/dora.h"
#include "activity/reports/events.h"
#include "activity/reports/insights.h"
#include "base/json.h"

// Activity as the API gives it.
namespace spanfold::api {

json::object item_json(const activity::Contributor& contributor);
json::object item_json(const activity::CalendarDay& day);
json::object item_json(const activity::Event& event);
json::object item_json(const activity::DoraPoint& point);
json::object item_json(const activity::Deployment& deployment);
json::object item_json(const activity::TableStatus& table);
json::object item_json(const activity::Warning& warning);

template <typename Item>
json::array items_json(const std::vector<Item>& items) {
  json::array array;
  for (const Item& item : items) array.push_back(item_json(item));
  return array;
}

json::array entries_json(const std::vector<activity::Entry>& entries, std::string_view handle_name);
json::object chart_json(const activity::Chart& chart, const activity::ChartData& data);

}  // namespace spanfold::api
