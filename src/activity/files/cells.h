#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "activity/layout/rows.h"

namespace spanfold::activity {

// Reads a value as psql, a spreadsheet or a person writes it; a text goes into `rows`. The error says what is wrong.
std::expected<Cell, std::string> read_cell(const Column& column, std::string_view text, Rows& rows);

// The cell that stands for NULL.
constexpr Cell null_cell(const Column& column) { return column.type == Type::kCode ? -1 : 0; }

}  // namespace spanfold::activity
