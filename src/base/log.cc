#include "base/log.h"

#include <array>

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "base/text.h"

namespace spanfold::log {

void write(Level level, std::string_view line) {
  static const auto logger = [] {
    auto made = spdlog::stderr_color_mt("spanfold");
    made->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  constexpr std::array kLevels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  logger->log(kLevels[std::to_underlying(level)], printable(line));
}

}  // namespace spanfold::log
