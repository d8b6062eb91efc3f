#include <algorithm>
#include <array>

#include "activity/removal.h"
#include "base/finally.h"
#include "base/log.h"
#include "base/text.h"
#include "ingest/committer.h"
#include "model/filter.h"
#include "server/routes.h"
#include "store/catalog.h"
#include "store/erase.h"
#include "traces/erasure.h"

namespace spanfold::server {
namespace {

constexpr std::array<std::string_view, 4> kSelectors{"user", "attr", "activity_user", "all"};
// They say who may come in and what may not, which must outlast the data.
constexpr std::array<std::string_view, 3> kKeptTables{"tokens", "activity_erased_users", "store_settings"};
constexpr std::chrono::seconds kRemovalTimeout(20);

struct Erasure {
  std::string selector;
  std::string value;
  bool dry_run = false;
};

Erasure requested_erasure(const Request& request) {
  const json::value body = parse_json(request.body);
  if (!body.is_object()) fail(Fault::kInvalid, R"(send an object, such as {{"user": "u7", "dry_run": true}})");
  Erasure erasure;
  int selectors = 0;
  for (const auto& [key, value] : body.get_object()) {
    if (key == "dry_run") {
      if (!value.is_bool()) fail(Fault::kInvalid, "`dry_run` must be true or false");
      erasure.dry_run = value.get_bool();
      continue;
    }
    if (std::ranges::find(kSelectors, std::string_view(key)) == kSelectors.end()) {
      fail(Fault::kInvalid, "unknown field {}: use user, attr, activity_user, all and dry_run", excerpt(key));
    }
    const bool names_something = value.is_int64() || (value.is_string() && !value.get_string().empty());
    if (key == "all" ? value != true : !names_something) {
      fail(Fault::kInvalid, "`{}` must be {}", std::string(key), key == "all" ? "true" : "a text that is not empty");
    }
    ++selectors;
    erasure.selector = key;
    erasure.value = value.is_string() ? std::string(value.get_string()) : to_text(value);
  }
  if (selectors != 1) fail(Fault::kInvalid, "give one of user, attr, activity_user and all");
  return erasure;
}

// An exception's own attributes are columns of its event.
store::RowSet events_carrying(const store::AttributeMatch& match, std::string_view key = "") {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kColumns{
      {{"exception.type", "type"}, {"exception.message", "message"}, {"exception.stacktrace", "stack"}}};
  store::RowSet events{"error_events", match.in_columns() + " OR " + match.in_json("resource"), match.params()};
  for (const auto& [attribute, column] : kColumns) {
    if (attribute == key) events.condition += fmt::format(" OR {} = {{value:String}}", column);
  }
  return events;
}

// The sets share no row. The spans that name the user go last, so that an erasure which is cut short and run again
// still finds their traces.
std::vector<store::RowSet> rows_of_user(store::Reader& reader, std::string_view user) {
  constexpr size_t kTracesPerSet = 20'000;  // Keeper takes a mutation of up to 1 MiB.
  const std::vector<std::string> keys{"user.id", "enduser.id", "user.email", "user.name"};
  const store::AttributeMatch match(keys, user);
  const std::vector<TraceId> traces = traces::traces_carrying(reader, match);
  std::vector<store::RowSet> sets;
  for (const store::RowSet& naming : {events_carrying(match), traces::spans_carrying(match)}) {
    for (size_t first = 0; first < traces.size(); first += kTracesPerSet) {
      store::RowSet& rest = sets.emplace_back(naming);
      rest.condition = fmt::format("trace_id IN {{traces:Array(UInt128)}} AND NOT ({})", naming.condition);
      rest.params.set("traces", std::span(traces).subspan(first, std::min(kTracesPerSet, traces.size() - first)));
    }
    sets.push_back(naming);
  }
  return sets;
}

std::vector<store::RowSet> rows_to_erase(store::Store& store, const Request& request, const Erasure& erasure) {
  if (erasure.selector == "user") {
    store::Reader reader(store, request.tenant, {.cancel = request.cancel, .workload = engine::Workload::kMaintenance});
    return rows_of_user(reader, erasure.value);
  }
  if (erasure.selector == "attr") {
    const std::optional<Term> term = Term::parse(erasure.value);
    if (!term || term->op != Term::Operator::kEquals || term->value.empty()) {
      fail(Fault::kInvalid, "attr is {}: give KEY=VALUE, such as session.id=42", excerpt(erasure.value));
    }
    const store::AttributeMatch match({&term->key, 1}, term->value);
    return {traces::spans_carrying(match), events_carrying(match, term->key)};
  }
  std::vector<store::RowSet> all;
  for (const store::StoredTable& table : store::list_tables(store.engine())) {
    if (std::ranges::find(kKeptTables, table.name) == kKeptTables.end()) all.push_back({table.name});
  }
  return all;
}

// Gives the counts by table.
json::object erase_tables(const Services& services, const Request& request, const Erasure& erasure) {
  std::map<std::string, uint64_t> counts;
  for (const store::RowSet& rows : rows_to_erase(services.store, request, erasure)) {
    const uint64_t count = store::count_rows(services.store, request.tenant, rows, request.cancel);
    if (count > 0 || erasure.selector != "all") counts[rows.table] += count;
    if (erasure.dry_run) continue;
    const Finally forget([&] { services.committer.forget_rows(); });
    store::erase_rows(services.store, request.tenant, rows, request.cancel);
  }
  return {counts.begin(), counts.end()};
}

json::object erase_author(const Services& services, const Request& request, const Erasure& erasure) {
  const std::optional<int64_t> user = parse_number<int64_t>(trim(erasure.value));
  if (!user)
    fail(Fault::kInvalid, "activity_user is {}: give the number from GitLab's users table", excerpt(erasure.value));
  const activity::Authored authored = activity::erase_user(services.store, request.tenant, *user, erasure.dry_run);
  return {{"activity_events", authored.events},
          {"activity_issues", authored.issues},
          {"activity_merge_requests", authored.merge_requests}};
}

Reply erase_data(const Services& services, Request& request) {
  request.parameters.finish();
  const Erasure erasure = requested_erasure(request);
  const auto erase = erasure.selector == "activity_user" ? erase_author : erase_tables;
  json::object reply{{"dry_run", erasure.dry_run}, {"rows", erase(services, request, erasure)}};
  if (erasure.dry_run) return json_reply(reply);

  // Without the value, which may name a person.
  log::info("erased by {} in tenant {}: {}", erasure.selector, request.tenant.name(), to_text(reply["rows"]));
  reply["off_disk"] = store::await_removal(services.store, kRemovalTimeout, request.cancel);
  return json_reply(reply);
}

}  // namespace

void add_erase_routes(Routes& routes, const Services& services) {
  routes.push_back({"POST", "/api/v1/erase", TokenScope::kAdmin, std::bind_front(erase_data, services)});
}

}  // namespace spanfold::server
