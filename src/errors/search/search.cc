#include "errors/search/search.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "errors/layout/error_table.h"
#include "errors/search/triage.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

using Type = query::Key::Type;

constexpr std::array<std::string_view, 3> kSearchedTexts{"type", "message", "stack"};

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
    {.name = "q", .type = Type::kWords, .values = kSearchedTexts},
    {"trace_id", Type::kTraceId},
    {"span_id", Type::kSpanId},
    {"attr.KEY", Type::kAttribute},
});

const query::Field kState{"state"};

// Open groups are too many to list, so they are those that have no other state.
query::Predicate groups_in_state(std::string_view wanted, const std::map<Fingerprint, State>& triaged) {
  const bool is_open = wanted == kStateNames[std::to_underlying(State::kOpen)];
  std::vector<uint64_t> groups;
  for (const auto& [fingerprint, state] : triaged) {
    if (is_open || kStateNames[std::to_underlying(state)] == wanted) groups.push_back(fingerprint.value);
  }
  query::Predicate listed{query::Any{}};
  if (!groups.empty()) listed = {query::Test{{"fingerprint"}, query::Comparison::kAmong, groups}};
  return is_open ? negated(listed) : listed;
}

query::Predicate resolve_states(store::Reader& reader, const query::Predicate& filter) {
  if (!fields_of(filter).contains(kState)) return filter;
  const std::map<Fingerprint, State> triaged = triaged_groups(reader);
  return replace_tests(filter, [&](const query::Test& test) {
    return test.field == kState ? groups_in_state(std::get<std::string>(test.operand), triaged)
                                : query::Predicate{test};
  });
}

}  // namespace

query::Vocabulary error_keys() { return kKeys; }

query::Column event_column(const query::Field& field) {
  if (field.is_attribute) return query::attribute_column(field.name);
  if (field.name == "source") return {sql("source"), sql("toString(source)")};
  return {Sql::name(field.name)};
}

Search Search::plan(store::Reader& reader, Window window, const query::Predicate& filter) {
  const query::Predicate on_columns = resolve_states(reader, filter);
  if (fields_of(on_columns).contains({"stack"})) reader.expect_large_rows();
  Search search;
  search.window_ = window;
  search.filter_ = render(on_columns, [](const query::Test& test) { return render(test, event_column(test.field)); });
  search.fits_rollup_ = std::ranges::all_of(fields_of(on_columns), [](const query::Field& field) {
    return !field.is_attribute && std::ranges::count(store::kErrorsDaily.keys, field.name) > 0;
  });
  return search;
}

Sql Search::from(const store::Reader& reader, const Sql& condition) const {
  return from_events(reader, all_of({events_in(window_), filter_, condition}));
}

}  // namespace spanfold::errors
