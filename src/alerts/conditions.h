#pragma once

#include <map>
#include <string>

#include "alerts/alert.h"
#include "alerts/measures.h"
#include "errors/layout/heirs.h"

// Whether a rule's condition holds now, for each of its groups.
namespace spanfold::alerts {

struct Findings {
  Values holding;
  Values others;  // As far as they were measured.
};

// The groups that a rule has seen lately, whose silence is a count of 0.
struct SeenGroups {
  std::map<std::string, Timestamp> last_seen;
  Timestamp of_rule;  // The rule's creation and key, which they are valid for.
  std::string by;
};

// A value above its limit counts in the window that ends now, or in the one that ends a little earlier, which late data
// has had time to fill. A value below its limit must be so in both.
Findings evaluate_limit_rule(store::Reader& reader, const Rule& rule, Timestamp time, SeenGroups& seen);

// For new groups and regressions. The values are counts of events. `open` are the rule's alerts, and `since` is the
// earliest arrival that is news.
Findings evaluate_group_rule(store::Reader& reader, const Rule& rule, const std::map<std::string, Alert>& open,
                             Timestamp since, const errors::Heirs& heirs);

}  // namespace spanfold::alerts
