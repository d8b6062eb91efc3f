#include "alerts/alert.h"

#include <algorithm>
#include <utility>

namespace spanfold::alerts {

json::object Alert::encode() const {
  return {{"rule", rule},
          {"group", group},
          {"state", kStateNames[std::to_underlying(state)]},
          {"value", value},
          {"since", unix_nanos(since)},
          {"fired_at", unix_nanos(fired_at)},
          {"summary", summary},
          {"detail", detail},
          {"link", link},
          {"trace", trace},
          {"labels", labels},
          {"told", notified_receiver}};
}

Alert Alert::decode(const json::value& stored) {
  const auto text = [&](std::string_view key) { return std::string(stored.at(key).as_string()); };
  const auto time = [&](std::string_view key) { return from_unix_nanos(stored.at(key).as_int64()); };
  const auto state = static_cast<State>(std::ranges::find(kStateNames, text("state")) - kStateNames.begin());
  return {text("rule"),
          text("group"),
          state,
          stored.at("value").to_number<double>(),
          time("since"),
          time("fired_at"),
          text("summary"),
          text("detail"),
          text("link"),
          text("trace"),
          stored.at("labels").as_object(),
          text("told")};
}

}  // namespace spanfold::alerts
