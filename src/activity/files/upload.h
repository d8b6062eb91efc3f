#pragma once

#include <set>
#include <string>
#include <string_view>

#include "activity/layout/rows.h"

namespace spanfold::activity {

// A file of one table's rows. A row whose `operation` is `delete` deletes.
struct Upload {
  Rows rows;
  std::set<std::string> ignored_columns;  // Those that the table doesn't have here.
  size_t nulled_values = 0;
};

// What becomes of a value that can't be read. A person can correct a file; a sync that stopped at one row would stay
// stopped.
enum class BadValues { kRefuse, kReadAsNull };

// Both read the whole file or throw kInvalid, with the line and the column.

// `columns` names the columns of a file without a header, separated by commas; else it is empty.
Upload read_csv(const Table& table, std::string_view text, std::string_view columns,
                BadValues bad_values = BadValues::kRefuse);
Upload read_json_lines(const Table& table, std::string_view text);

}  // namespace spanfold::activity
