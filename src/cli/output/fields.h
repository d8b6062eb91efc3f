#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "cli/output/table.h"

// An array of a reply's objects on standard output, as a table or as CSV.
namespace spanfold::cli {

// One of the objects' fields as a column. CSV has it under the field's own name, unrounded.
struct Field {
  std::string name;
  std::string heading;  // As Table takes it. Without one, the field is for CSV alone.
  std::string (*format)(const json::value&) = cell;
};
using Fields = std::vector<Field>;

void print_items(const json::array& items, Fields fields);
void print_csv(const json::array& items, const Fields& fields);

}  // namespace spanfold::cli
