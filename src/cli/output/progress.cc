#include "cli/output/progress.h"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/output/terminal.h"

namespace spanfold::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr auto kRedrawInterval = std::chrono::milliseconds(100);
constexpr size_t kBarWidth = 24;

}  // namespace

Progress::Progress(std::string_view label, uint64_t total)
    : label_(fit(printable(label), 30)), total_(total), visible_(terminal_width(STDERR_FILENO).has_value()) {}

Progress::~Progress() {
  if (visible_) std::fputs(kEraseLine.data(), stderr);
}

void Progress::update(uint64_t done, std::string_view note) {
  const auto time = std::chrono::steady_clock::now();
  if (!visible_ || time - drawn_ < kRedrawInterval) return;
  drawn_ = time;

  std::string line = label_;
  if (total_ > 0) {
    const uint64_t percent = std::min(done, total_) * 100 / total_;
    line += fmt::format(" [{:<{}}] {:>3}%", std::string(percent * kBarWidth / 100, '='), kBarWidth, percent);
  }
  line += " " + printable(note);
  fmt::print(stderr, "{}{}", kEraseLine, fit(line, terminal_width(STDERR_FILENO).value_or(80) - 1));
}

}  // namespace spanfold::cli
