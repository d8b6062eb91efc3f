#include "demo/shop.h"

#include <cmath>
#include <numbers>

#include "demo/journeys.h"
#include "demo/recording.h"

namespace spanfold::demo {
namespace {

using namespace std::chrono_literals;

// The load is a cosine around its mean, with a peak each day at this time in UTC.
constexpr Duration kPeak = 17h;
constexpr double kSwing = 0.6;
constexpr double kTurn = 2 * std::numbers::pi;

double days_since_first_peak(Timestamp time) {
  return std::chrono::duration<double, std::chrono::days::period>(time.time_since_epoch() - kPeak).count();
}

}  // namespace

size_t Shop::generate(Window window, size_t traces, SpanSink& sink) {
  random_ = Random(random_.next() ^ static_cast<uint64_t>(unix_nanos(window.from)));
  Recording recording(random_, options_.span_names);
  size_t spans = 0;
  for (size_t played = 1; played <= traces; ++played) {
    const Timestamp start = pick_start(window);
    recording.play(pick_journey(random_), start);
    if (played % kTracesPerBatch == 0 || played == traces) spans += recording.flush(sink);
  }
  return spans;
}

size_t Shop::traces_in(Window window, size_t traces_per_day) const {
  const auto traces_until = [&](Timestamp time) {
    const double days = days_since_first_peak(time);
    return std::llround(static_cast<double>(traces_per_day) * (days + swing() * std::sin(kTurn * days) / kTurn));
  };
  return window.empty() ? 0 : static_cast<size_t>(traces_until(window.to) - traces_until(window.from));
}

Timestamp Shop::pick_start(Window window) {
  while (true) {
    const Timestamp start = window.from + Duration(random_.below(static_cast<uint64_t>(window.length().count())));
    const double load = 1 + swing() * std::cos(kTurn * days_since_first_peak(start));
    if (random_.chance(load / (1 + swing()))) return start;
  }
}

double Shop::swing() const { return options_.even_load ? 0 : kSwing; }

}  // namespace spanfold::demo
