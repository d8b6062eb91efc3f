#pragma once

#include <string_view>
#include <utility>

#include <fmt/core.h>

// The server's log, on standard error.
namespace spanfold::log {

enum class Level { kInfo, kWarning, kError };

void write(Level level, std::string_view line);

template <typename... Args>
void info(fmt::format_string<Args...> line, Args&&... args) {
  write(Level::kInfo, fmt::format(line, std::forward<Args>(args)...));
}

template <typename... Args>
void warning(fmt::format_string<Args...> line, Args&&... args) {
  write(Level::kWarning, fmt::format(line, std::forward<Args>(args)...));
}

template <typename... Args>
void error(fmt::format_string<Args...> line, Args&&... args) {
  write(Level::kError, fmt::format(line, std::forward<Args>(args)...));
}

}  // namespace spanfold::log
