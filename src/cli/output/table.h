#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"

namespace spanfold::cli {

// Aligned columns on standard output. Cells are made printable, so they may hold users' text.
// On a terminal the widest columns are cut to fit.
class Table {
 public:
  // A heading that starts with `>` aligns its column to the right.
  explicit Table(std::vector<std::string> headings);

  void add(std::vector<std::string> row);
  bool empty() const { return rows_.size() == 1; }
  void print() const;

 private:
  std::vector<size_t> widths() const;

  std::vector<bool> to_right_;
  std::vector<std::vector<std::string>> rows_;  // The headings first.
};

// A reply's value as a cell: a text without its quotes, null as `-`, anything else as JSON.
std::string cell(const json::value& value);
// One of the API's times, to the second: `2026-03-01 12:30:05`.
std::string time_cell(const json::value& time);
std::string count_cell(const json::value& count);
// A `*_ns` field, for people.
std::string duration_cell(const json::value& nanoseconds);
// An array, with spaces between its items.
std::string list_cell(const json::value& list);
// With separators: `1,250,000`.
std::string format_count(uint64_t count);

}  // namespace spanfold::cli
