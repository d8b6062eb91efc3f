#include "store/upkeep/retention_setting.h"

#include <algorithm>
#include <set>

#include "store/catalog.h"

namespace spanfold::store {
namespace {

std::set<Day> dated_days(engine::Engine& engine) {
  std::set<Day> days;
  for (const Partition& partition : list_copies(engine)) days.insert(partition.day);
  days.erase(kUndated);
  return days;
}

size_t count_expired(const std::set<Day>& days, Duration age, Timestamp time) {
  return std::ranges::count_if(days, [&](Day day) { return is_expired(day, age, time); });
}

// Parts that were written since `before` are left out: an engine that has just opened may have merged some.
std::optional<Timestamp> last_write(engine::Engine& engine, Timestamp before) {
  const engine::Statement statement{R"(
      SELECT toInt64(max(modification_time)) * 1000000000 AS written FROM system.parts
      WHERE database = currentDatabase() AND rows > 0 AND toInt64(modification_time) * 1000000000 <= {before:Int64}
      HAVING written > 0)",
                                    engine::Params().set("before", before)};
  std::optional<Timestamp> last;
  for (engine::Engine* node : engine.nodes()) {
    each_row(*node, statement, [&](Timestamp written) { last = std::max(last.value_or(written), written); });
  }
  return last;
}

// A node that is new, or not yet migrated, has no table for it.
std::optional<Duration> find_retention(engine::Engine& engine) {
  const engine::Statement has_table{
      .sql = "SELECT count() FROM system.tables WHERE database = currentDatabase() AND name = 'store_settings'"};
  std::optional<Duration> longest;
  for (engine::Engine* node : engine.nodes()) {
    if (count_of(*node, has_table) > 0) longest = std::max(longest, read_retention(*node));
  }
  return longest;
}

}  // namespace

Duration choose_retention(engine::Engine& engine, const RetentionRequest& request, Timestamp time) {
  const std::optional<Duration> remembered = find_retention(engine);
  const std::set<Day> days = dated_days(engine);
  if (!request.age) {
    const Duration held = days.empty() ? Duration::zero() : std::chrono::days(day_of(time) + 1 - *days.begin());
    return remembered.value_or(std::max(kDefaultRetention, held));
  }

  // Days that have only aged while no server ran would have gone anyway.
  const Duration age = *request.age;
  const size_t expired = count_expired(days, age, time);
  const size_t aged = remembered ? count_expired(days, *remembered, time) : 0;
  if (request.drop_older || expired <= aged) return age;
  if (!remembered && count_expired(days, age, last_write(engine, time).value_or(time)) == 0) return age;
  throw WrongCall(fmt::format(
      "a --retention of {} would drop {} of the {} stored days at once: leave it out to keep {}, or add --drop-older",
      describe_retention(age), expired - aged, days.size(), remembered ? describe_retention(*remembered) : "them"));
}

std::optional<Duration> read_retention(engine::Engine& engine) {
  std::optional<Duration> age;
  each_row(engine,
           {.sql = "SELECT value FROM store_settings WHERE name = 'retention' ORDER BY changed DESC LIMIT 1",
            .workload = engine::Workload::kControl},
           [&](Duration value) { age = value; });
  return age;
}

void write_retention(engine::Engine& engine, Duration age) {
  // The row must win even over one from a server whose clock is ahead.
  Timestamp changed = now();
  each_row(engine, {.sql = "SELECT max(changed) + 1 FROM store_settings"},
           [&](Timestamp least) { changed = std::max(changed, least); });
  engine.run({"INSERT INTO store_settings SELECT 'retention', {age:Int64}, {changed:Int64}",
              engine::Params().set("age", age).set("changed", changed)});
}

std::string describe_retention(Duration age) {
  using namespace std::chrono_literals;
  constexpr std::array<std::pair<Duration, std::string_view>, 3> kUnits{{{24h, "day"}, {1h, "hour"}, {1min, "minute"}}};
  for (const auto& [unit, name] : kUnits) {
    if (age % unit == 0s) return fmt::format("{} {}{}", age / unit, name, age == unit ? "" : "s");
  }
  return format_duration(age);
}

}  // namespace spanfold::store
