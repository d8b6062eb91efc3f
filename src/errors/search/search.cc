#include "errors/search/search.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "base/error.h"
#include "errors/layout/error_table.h"
#include "errors/search/history.h"
#include "errors/search/ownership.h"
#include "errors/search/triage.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

using Type = query::Key::Type;

constexpr std::array<std::string_view, 3> kSearchedTexts{"type", "message", "stack"};

constexpr std::array<std::string_view, 2> kTruths{"true", "false"};

constexpr auto kKeys = std::to_array<query::Key>({
    {"service"},
    {"env"},
    {"version"},
    {"browser"},
    {"url"},
    {"user"},
    {"type"},
    {.name = "source", .type = Type::kChoice, .values = kSourceNames},
    {.name = "state", .type = Type::kChoice, .values = kStateNames},
    {.name = "origin", .type = Type::kChoice, .values = kTruths},
    {"first_version"},
    {"assignee"},
    {"fingerprint", Type::kSpanId},
    {.name = "q", .type = Type::kWords, .values = kSearchedTexts},
    {"trace_id", Type::kTraceId},
    {"span_id", Type::kSpanId},
    {"attr.KEY", Type::kAttribute},
});

// Open groups are too many to list, so they are those that have no other state.
Sql groups_in_state(const query::Test& test, const GroupView& view, const std::map<Fingerprint, State>& triaged) {
  const auto& wanted = std::get<std::string>(test.operand);
  const bool is_open = wanted == kStateNames[std::to_underlying(State::kOpen)];
  std::vector<Fingerprint> groups;
  for (const auto& [fingerprint, state] : triaged) {
    if (is_open || kStateNames[std::to_underlying(state)] == wanted) groups.push_back(fingerprint);
  }
  const Sql listed = groups.empty() ? sql("false") : view.members_of(groups);
  return is_open ? sql("(NOT {})", listed) : listed;
}

// An empty name stands for nobody.
Sql groups_of_assignee(store::Reader& reader, const query::Test& test, const GroupView& view) {
  const auto* name = std::get_if<std::string>(&test.operand);
  const bool is_nobody = name != nullptr && name->empty();
  std::vector<Fingerprint> groups = assigned_groups(reader, is_nobody ? nullptr : &test);
  std::erase_if(groups, [&](Fingerprint group) { return view.group_of(group) != group; });
  const Sql listed = groups.empty() ? sql("false") : view.members_of(groups);
  return is_nobody ? sql("(NOT {})", listed) : listed;
}

bool is_in_daily_rollup(const query::Field& field) {
  return is_of_group(field) || field == query::Field{"origin"} ||
         (!field.is_attribute && std::ranges::count(store::kErrorsDaily.keys, field.name) > 0);
}

}  // namespace

query::Vocabulary error_keys() { return kKeys; }

bool is_of_group(const query::Field& field) {
  return !field.is_attribute && (field.name == "state" || field.name == "first_version" || field.name == "assignee" ||
                                 field.name == "fingerprint");
}

query::Column event_column(const query::Field& field) {
  if (is_of_group(field)) fail(Fault::kInvalid, "{} is a group's, and has no values among events", field.name);
  if (field == query::Field{"origin"}) return {sql("if(standing = 'origin', 'true', 'false')")};
  if (field.is_attribute) return query::attribute_column(field.name);
  if (field.name == "source") return {sql("source"), sql("toString(source)")};
  return {Sql::name(field.name)};
}

Search Search::plan(store::Reader& reader, Window window, const query::Predicate& filter, bool with_echoes) {
  Search search(GroupView(reader, with_echoes), window);
  const GroupView& view = search.view_;
  const std::set<query::Field> fields = fields_of(filter);
  const auto triaged = fields.contains({"state"}) ? triaged_groups(reader, view) : std::map<Fingerprint, State>();
  const auto render_test = [&](const query::Test& test) {
    if (!is_of_group(test.field)) return render(test, event_column(test.field));
    if (test.field.name == "fingerprint")
      return view.members_of(std::array{view.group_of(std::get<Fingerprint>(test.operand))});
    if (test.field.name == "assignee") return groups_of_assignee(reader, test, view);
    if (test.field.name == "state") return groups_in_state(test, view, triaged);
    return sql("{} IN (SELECT grouped FROM ({}) WHERE {})", view.group(), first_sightings(reader, view),
               render(test, {sql("first_version")}));
  };
  if (fields.contains({"stack"})) reader.expect_large_rows();
  search.filter_ = all_of({view.counted(), render(filter, render_test)});
  search.fits_rollup_ = std::ranges::all_of(fields, is_in_daily_rollup);
  return search;
}

Sql Search::from(const store::Reader& reader, const Sql& condition) const {
  return from_events(reader, all_of({events_in(window_), filter_, condition}));
}

}  // namespace spanfold::errors
