#include <algorithm>
#include <array>

#include "activity/removal.h"
#include "base/log.h"
#include "base/text.h"
#include "errors/search.h"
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
constexpr std::array<std::string_view, 2> kKeptTables{"tokens", "activity_erased_users"};
constexpr std::chrono::seconds kRemovalPatience(20);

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

std::vector<store::RowSet> rows_carrying(const std::vector<std::string>& keys, std::string_view value) {
  store::RowSet events{"error_events", "false", engine::Params().set("value", value)};
  for (const std::string& key : keys) {
    events.condition += fmt::format(" OR {} = {{value:String}}", errors::text_of_key("attr." + key, events.params));
  }
  return {traces::spans_carrying(keys, value), events};
}

std::vector<store::RowSet> rows_to_erase(store::Store& store, const Erasure& erasure) {
  if (erasure.selector == "user") return rows_carrying({"user.id", "enduser.id"}, erasure.value);
  if (erasure.selector == "attr") {
    const std::optional<Term> term = Term::parse(erasure.value);
    if (!term || term->op != Term::Operator::kEquals || term->value.empty()) {
      fail(Fault::kInvalid, "attr is {}: give KEY=VALUE, such as session.id=42", excerpt(erasure.value));
    }
    return rows_carrying({term->key}, term->value);
  }
  std::vector<store::RowSet> all;
  for (const store::StoredTable& table : store::list_tables(store.engine())) {
    if (std::ranges::find(kKeptTables, table.name) == kKeptTables.end()) all.push_back({table.name});
  }
  return all;
}

// Gives the counts by table.
json::object erase_tables(const Services& services, const Request& request, const Erasure& erasure) {
  json::object counts;
  for (const store::RowSet& rows : rows_to_erase(services.store, erasure)) {
    const uint64_t count = store::count_rows(services.store, request.tenant, rows, request.cancel);
    if (count > 0 || erasure.selector != "all") counts[rows.table] = count;
    if (erasure.dry_run) continue;
    try {
      store::erase_rows(services.store, request.tenant, rows, request.cancel);
    } catch (const Error&) {
      services.committer.forget_rows();
      throw;
    }
    services.committer.forget_rows();
  }
  return counts;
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
  reply["off_disk"] = store::await_removal(services.store, kRemovalPatience, request.cancel);
  return json_reply(reply);
}

}  // namespace

void add_erase_routes(Routes& routes, const Services& services) {
  routes.push_back({"POST", "/api/v1/erase", TokenScope::kAdmin, std::bind_front(erase_data, services)});
}

}  // namespace spanfold::server
