#include "cli/output/fields.h"

#include <fmt/ranges.h>

#include "base/json.h"
#include "base/text.h"

namespace spanfold::cli {
namespace {

// A text that a spreadsheet would run as a formula gets an apostrophe.
std::string csv_cell(const json::value& value) {
  if (value.is_null()) return "";
  if (!value.is_string()) return value.is_array() ? list_cell(value) : cell(value);
  std::string text = printable(value.get_string());
  if (text.find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

void print_csv(const json::array& items, const Fields& fields) {
  std::vector<std::string> line;
  for (const Field& field : fields) line.push_back(field.name);
  fmt::print("{}\n", fmt::join(line, ","));
  for (const json::value& item : items) {
    line.clear();
    for (const Field& field : fields) line.push_back(csv_cell(item.at(field.name)));
    fmt::print("{}\n", fmt::join(line, ","));
  }
}

void print_items(const json::array& items, Fields fields) {
  std::erase_if(fields, [](const Field& field) { return field.heading.empty(); });
  std::vector<std::string> line;
  for (const Field& field : fields) line.push_back(field.heading);
  Table table(line);
  for (const json::value& item : items) {
    line.clear();
    for (const Field& field : fields) line.push_back(field.format(item.at(field.name)));
    table.add(line);
  }
  table.print();
}

}  // namespace spanfold::cli
