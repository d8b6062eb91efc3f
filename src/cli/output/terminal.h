#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spanfold::cli {

// In columns, if the descriptor is a terminal.
std::optional<size_t> terminal_width(int descriptor);

// The columns that printable UTF-8 takes: two for most CJK characters and emoji, none for a combining mark.
size_t display_width(std::string_view text);
// Cuts `text` to `width` columns, with an ellipsis.
std::string fit(std::string_view text, size_t width);

}  // namespace spanfold::cli
