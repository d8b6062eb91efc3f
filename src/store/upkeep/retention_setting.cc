#include "store/upkeep/retention_setting.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "store/catalog.h"

namespace spanfold::store {
namespace {

constexpr auto kSettingNames = std::to_array<std::string_view>({"retention", "error-retention", "log-retention"});

std::string_view setting_of(RetentionClass kind) { return kSettingNames.at(std::to_underlying(kind)); }

std::set<Day> dated_days(engine::Engine& engine, const std::set<RetentionClass>& kinds) {
  std::set<Day> days;
  for (const Partition& partition : list_copies(engine)) {
    const Table* table = find_table(partition.table);
    if (kinds.contains(table == nullptr ? RetentionClass::kSpans : table->retention_class)) days.insert(partition.day);
  }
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
std::optional<Duration> find_retention(engine::Engine& engine, RetentionClass kind) {
  const engine::Statement has_table{
      .sql = "SELECT count() FROM system.tables WHERE database = currentDatabase() AND name = 'store_settings'"};
  std::optional<Duration> longest;
  for (engine::Engine* node : engine.nodes()) {
    if (count_of(*node, has_table) > 0) longest = std::max(longest, read_retention(*node, kind));
  }
  return longest;
}

// Days that have only aged while no server ran would have gone anyway.
void refuse_dropping(engine::Engine& engine, RetentionClass flag, const std::set<Day>& days, Duration age,
                     std::optional<Duration> remembered, Timestamp time) {
  const size_t expired = count_expired(days, age, time);
  const size_t aged = remembered ? count_expired(days, *remembered, time) : 0;
  if (expired <= aged || (!remembered && count_expired(days, age, last_write(engine, time).value_or(time)) == 0))
    return;
  throw WrongCall(fmt::format(
      "a --{} of {} would drop {} of the {} stored days at once: leave it out to keep {}, or add --drop-older",
      setting_of(flag), describe_retention(age), expired - aged, days.size(),
      remembered ? describe_retention(*remembered) : "them"));
}

}  // namespace

Duration choose_retention(engine::Engine& engine, const RetentionRequest& request, Timestamp time) {
  const std::optional<Duration> remembered = find_retention(engine, RetentionClass::kSpans);
  std::set<RetentionClass> following{RetentionClass::kSpans};
  for (const RetentionClass kind : {RetentionClass::kErrors, RetentionClass::kLogs}) {
    const std::optional<Duration> own = find_retention(engine, kind);
    if (!own && !request.own.contains(kind)) following.insert(kind);
    if (request.own.contains(kind) && !request.drop_older)
      refuse_dropping(engine, kind, dated_days(engine, {kind}), request.own.at(kind), own ? own : remembered, time);
  }

  const std::set<Day> days = dated_days(engine, following);
  if (request.age && !request.drop_older)
    refuse_dropping(engine, RetentionClass::kSpans, days, *request.age, remembered, time);
  const Duration held = days.empty() ? Duration::zero() : std::chrono::days(day_of(time) + 1 - *days.begin());
  return request.age.value_or(remembered.value_or(std::max(kDefaultRetention, held)));
}

std::optional<Duration> read_retention(engine::Engine& engine, RetentionClass kind) {
  std::optional<Duration> age;
  each_row(engine,
           sql("SELECT value FROM store_settings WHERE name = {} ORDER BY changed DESC LIMIT 1", setting_of(kind))
               .statement(engine::Workload::kControl),
           [&](Duration value) { age = value; });
  return age;
}

RetentionOverrides read_retention_overrides(engine::Engine& engine) {
  RetentionOverrides own;
  for (const RetentionClass kind : {RetentionClass::kErrors, RetentionClass::kLogs}) {
    if (const std::optional<Duration> age = read_retention(engine, kind)) own[kind] = *age;
  }
  return own;
}

void write_retention(engine::Engine& engine, Duration age, RetentionClass kind) {
  // The row must win even over one from a server whose clock is ahead.
  Timestamp changed = now();
  each_row(engine, {.sql = "SELECT max(changed) + 1 FROM store_settings"},
           [&](Timestamp least) { changed = std::max(changed, least); });
  engine.run({"INSERT INTO store_settings SELECT {name:String}, {age:Int64}, {changed:Int64}",
              engine::Params().set("name", setting_of(kind)).set("age", age).set("changed", changed)});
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
