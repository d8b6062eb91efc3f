#include "sync/checkpoint.h"

#include <algorithm>

#include "base/json.h"

namespace spanfold::sync {

Checkpoint Checkpoint::from_json(const json::value& value) {
  if (value.is_null()) return {};
  Checkpoint checkpoint{.mark = std::string(value.at("mark").as_string()),
                        .previous_mark = std::string(value.at("previous_mark").as_string()),
                        .kept_before = from_unix_nanos(value.at("kept_before").as_int64()),
                        .replaces = value.as_object().contains("replaces")};
  for (const json::value& copy : value.at("copies").as_array()) {
    Key after;
    for (const json::value& part : copy.at("after").as_array()) after.push_back(part.as_int64());
    checkpoint.copies.push_back({&activity::table_named(copy.at("table").as_string()),
                                 from_unix_nanos(copy.at("began").as_int64()), std::move(after),
                                 copy.at("rows").to_number<uint64_t>()});
  }
  return checkpoint;
}

json::value Checkpoint::to_json() const {
  json::array written;
  for (const Copy& copy : copies) {
    written.push_back(json::object{{"table", copy.table->name},
                                   {"began", unix_nanos(copy.began)},
                                   {"after", json::array(copy.after.begin(), copy.after.end())},
                                   {"rows", copy.rows}});
  }
  json::object object{
      {"mark", mark}, {"previous_mark", previous_mark}, {"copies", written}, {"kept_before", unix_nanos(kept_before)}};
  if (replaces && !copies.empty()) object["replaces"] = true;
  return object;
}

void Checkpoint::begin_copy(const activity::Table& table, Timestamp version) {
  std::erase_if(copies, [&](const Copy& copy) { return copy.table == &table; });
  copies.insert(std::ranges::lower_bound(copies, &table, {}, &Copy::table), {.table = &table, .began = version});
}

}  // namespace spanfold::sync
