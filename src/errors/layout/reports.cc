#include "errors/layout/reports.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_map>

#include "base/pieces.h"
#include "base/text.h"
#include "errors/grouping/stored_hash.h"
#include "errors/layout/error_table.h"
#include "errors/stacks/stack.h"
#include "store/catalog.h"
#include "store/store.h"

namespace spanfold::errors {
namespace {

constexpr std::string_view kReportKey = "sipHash64(toString(tenant), id, time)";
constexpr size_t kMostNames = 16;

Report::Name name_for(std::string_view type, std::string_view message) {
  constexpr size_t kLongestMessage = 2048;
  return {std::string(type), without_escapes(trim(message.substr(0, std::min(message.find('\n'), kLongestMessage))))};
}

void add_names(store::Reader& reader, std::map<TraceId, std::vector<Report>>& by_trace, Window window) {
  const auto is_exception = [](const Report& report) { return report.source != ErrorSource::kSpanStatus; };
  std::vector<TraceId> traces;
  std::unordered_map<uint64_t, Report*> by_key;
  for (auto& [trace, reports] : by_trace) {
    if (std::ranges::count_if(reports, is_exception) < 2) continue;
    traces.push_back(trace);
    for (Report& report : reports) by_key[report.key] = &report;
  }
  if (traces.empty()) return;
  const Sql rows =
      from_events(reader, sql("{} AND trace_id IN {} AND source != 'span_status'", events_in(window), traces));
  reader.select_streaming(
      sql("SELECT {}, type, message, stack FROM {} SETTINGS max_block_size = 1024", sql(kReportKey), rows),
      [&](uint64_t key, std::string_view type, std::string_view message, std::string_view stack) {
        if (!by_key.contains(key)) return;
        Report& report = *by_key.at(key);
        report.has_stack = !stack.empty();
        report.names = {name_for(type, message)};
        for (const Exception& exception : parse_stack(stack) | std::views::take(kMostNames)) {
          if (!exception.type.empty()) report.names.push_back(name_for(exception.type, exception.message));
        }
      });
}

Sql assign_verdicts(store::Day day, std::span<const Report* const> reports) {
  const auto each = [&](auto field) {
    return reports | std::views::transform([field](const Report* report) { return field(*report); });
  };
  const Sql keys = Sql::value(each(std::mem_fn(&Report::key)));
  const Sql place = sql("transform({}, {}, arrayEnumerate({}), 0)", sql(kReportKey), keys, keys);
  const auto [first, last] = std::ranges::minmax(each(std::mem_fn(&Report::time)));
  const auto users = each([](const Report& report) { return std::string_view(report.verdict.user); });
  return sql(
      R"(UPDATE standing = {standings}[{place}], caused_by = {causes}[{place}], user = {users}[{place}], user_hash = {hashes}[{place}]
                IN PARTITION {day} WHERE fingerprint IN {groups} AND time BETWEEN {first} AND {last} AND {key} IN {keys})",
      named("standings",
            each([](const Report& report) { return int16_t{std::to_underlying(report.verdict.standing)}; })),
      named("causes", each([](const Report& report) { return report.verdict.caused_by; })), named("users", users),
      named("hashes",
            users | std::views::transform([](std::string_view user) { return user.empty() ? 0 : stored_hash(user); })),
      named("groups", each(std::mem_fn(&Report::fingerprint))), named("place", place), named("first", first),
      named("last", last), named("day", store::format_day(day)), named("key", sql(kReportKey)), named("keys", keys));
}

}  // namespace

Arrivals count_arrivals(store::Store& store, Timestamp since, size_t most, const std::stop_token& stop) {
  const Sql counts = sql(R"(
      SELECT tenant, intDiv(arrived, 1000000000) AS second, count() FROM {} WHERE arrived > {} AND trace_id != 0
      GROUP BY tenant, second ORDER BY second DESC LIMIT {} BY tenant)",
                         Sql::name(store::kErrorEvents.name), since, most);
  Arrivals arrivals;
  store::each_row(
      store.engine(), counts.statement(engine::Workload::kMaintenance, stop),
      [&](std::string_view tenant, int64_t second, uint64_t count) { arrivals[Tenant(tenant)][second] = count; });
  return arrivals;
}

std::map<TraceId, Timestamp> traces_reported_in(store::Reader& reader, std::span<const int64_t> seconds) {
  const Sql recent = sql("arrived >= {} AND intDiv(arrived, 1000000000) IN {} AND trace_id != 0",
                         Timestamp(std::chrono::seconds(std::ranges::min(seconds))), seconds);
  std::map<TraceId, Timestamp> traces;
  reader.select_streaming(sql("SELECT trace_id, time FROM {}", from_events(reader, recent)),
                          [&](TraceId trace, Timestamp time) { traces.emplace(trace, time); });
  return traces;
}

std::map<TraceId, std::vector<Report>> read_reports(store::Reader& reader, std::span<const TraceId> traces,
                                                    Window window) {
  std::map<TraceId, std::vector<Report>> by_trace;
  reader.select_streaming(
      sql("SELECT trace_id, fingerprint, {}, day, time, span_id, source, service, standing, caused_by, user FROM {}",
          sql(kReportKey), from_events(reader, sql("{} AND trace_id IN {}", events_in(window), traces))),
      [&](TraceId trace, Fingerprint fingerprint, uint64_t key, store::Day day, Timestamp time, SpanId span,
          ErrorSource source, std::string service, Standing standing, Fingerprint cause, std::string user) {
        by_trace[trace].push_back(
            {fingerprint, key, day, time, span, source, std::move(service), {standing, cause, std::move(user)}});
      });
  add_names(reader, by_trace, window);
  return by_trace;
}

void store_verdicts(store::Store& store, std::span<const Report> reports, const std::stop_token& stop) {
  // Keeper takes a mutation of up to 1 MiB.
  const size_t most = store.is_shared() ? 2'000 : 50'000;
  std::map<store::Day, std::vector<const Report*>> by_day;
  for (const Report& report : reports) by_day[report.day].push_back(&report);
  for (engine::Engine* shard : store.engine().shards()) {
    for (const auto& [day, of_day] : by_day) {
      for (const auto some : pieces_of(of_day, most))
        store::mutate(*shard, store::kErrorEvents.name, assign_verdicts(day, some), stop);
    }
    // The engine keeps a finished mutation's text in a file, and here that text names people.
    shard->run({.sql = R"(KILL MUTATION WHERE database = currentDatabase() AND table = 'error_events' AND is_done
                          AND match(command, 'UPDATE (standing|caused_by|user)'))"});
  }
}

}  // namespace spanfold::errors
