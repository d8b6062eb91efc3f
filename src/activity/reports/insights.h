#pragma once

#include <span>

#include "activity/files/insights_file.h"
#include "activity/reports/view.h"

namespace spanfold::activity {

struct ChartSeries {
  std::string label;
  std::vector<std::optional<double>> values;  // One for each period.
};

struct ChartData {
  std::string_view measure;  // `count`, or the name of a DoraPoint's field.
  std::vector<std::string> periods;
  std::vector<ChartSeries> series;
  Warnings warnings;  // The chart's own too.
};

// Periods count back from the one that holds `to`, and end at `to`.
ChartData draw(View& view, const Subject& subject, const Chart& chart, Timestamp to, const Zone& zone);

}  // namespace spanfold::activity
