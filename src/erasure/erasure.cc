#include "erasure/erasure.h"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "activity/layout/removal.h"
#include "base/overloaded.h"
#include "erasure/attribute_match.h"
#include "store/dictionary.h"
#include "store/reader.h"
#include "store/tables.h"
#include "store/upkeep/erase.h"

namespace spanfold::erasure {
namespace {

using Counts = std::map<std::string, uint64_t>;
using RowSets = std::vector<store::RowSet>;

enum class Sites { kAll, kSpeakingForTrace };

// What a dictionary holds for a row is as much the row's as its own columns.
Sql refers_to(store::Reader& reader, const store::Table& table, const AttributeMatch& match) {
  const Sql entries = reader.from(*table.dictionary, match.at({store::AttributeSite::Form::kColumns}));
  std::vector<std::string> ids;
  reader.select(sql("SELECT DISTINCT id FROM {}", entries), [&](std::string id) { ids.push_back(std::move(id)); });
  std::vector<Sql> conditions;
  if (ids.empty()) return sql("false");
  for (const std::string_view column : table.references) conditions.push_back(sql("{} IN {}", Sql::name(column), ids));
  return any_of(conditions);
}

Sql carries(store::Reader& reader, const store::Table& table, const AttributeMatch& match, Sites sites = Sites::kAll) {
  std::vector<Sql> conditions;
  if (table.dictionary != nullptr) conditions.push_back(refers_to(reader, table, match));
  for (const store::AttributeSite& site : table.attributes) {
    if (sites == Sites::kAll || site.speaks_for_trace) conditions.push_back(match.at(site));
  }
  return any_of(conditions);
}

bool speaks_for_traces(const store::Table* table) {
  return std::ranges::any_of(table->attributes, &store::AttributeSite::speaks_for_trace);
}

// Those that tell whose a trace is come last, so that an erasure which is cut short still finds the traces next time.
std::vector<const store::Table*> tables_with_attributes() {
  std::vector<const store::Table*> tables;
  std::ranges::copy_if(store::all_tables(), std::back_inserter(tables),
                       [](const store::Table* table) { return !table->attributes.empty(); });
  std::ranges::stable_sort(tables, {}, speaks_for_traces);
  return tables;
}

// Oldest first, so that a run of them lies in few parts.
std::vector<TraceId> traces_carrying(store::Reader& reader, const AttributeMatch& match) {
  std::vector<TraceId> ids;
  for (const store::Table* table : tables_with_attributes()) {
    if (!speaks_for_traces(table)) continue;
    reader.select_streaming(sql("SELECT {0} FROM {1} GROUP BY {0} ORDER BY min(day)", Sql::name(table->trace_column),
                                reader.from(*table, carries(reader, *table, match, Sites::kSpeakingForTrace))),
                            [&](TraceId id) { ids.push_back(id); });
  }
  std::set<TraceId> seen;
  std::erase_if(ids, [&](TraceId id) { return !seen.insert(id).second; });
  return ids;
}

// The sets share no row. Those that name the user go last.
RowSets rows_of(store::Reader& reader, const User& user) {
  constexpr size_t kTracesPerSet = 20'000;  // Keeper takes a mutation of up to 1 MiB.
  const std::vector<std::string> keys{"user.id", "enduser.id", "user.email", "user.name"};
  const AttributeMatch match{keys, user.id};
  const std::vector<TraceId> traces = traces_carrying(reader, match);

  RowSets sets;
  RowSets naming;
  for (const store::Table* table : tables_with_attributes()) {
    const Sql& names_user = naming.emplace_back(store::RowSet{table, carries(reader, *table, match)}).condition;
    for (size_t first = 0; first < traces.size(); first += kTracesPerSet) {
      const auto some = std::span(traces).subspan(first, std::min(kTracesPerSet, traces.size() - first));
      sets.push_back({table, sql("{} IN {} AND NOT {}", Sql::name(table->trace_column), some, names_user)});
    }
  }
  sets.insert(sets.end(), naming.begin(), naming.end());
  return sets;
}

RowSets rows_of(store::Reader& reader, const AttributeValue& attribute) {
  RowSets sets;
  for (const store::Table* table : tables_with_attributes())
    sets.push_back({table, carries(reader, *table, {{&attribute.key, 1}, attribute.value})});
  return sets;
}

RowSets all_rows() {
  RowSets sets;
  for (const store::Table* table : store::all_tables()) {
    if (table->role == store::Role::kData || table->role == store::Role::kProgress) sets.push_back({table});
  }
  return sets;
}

}  // namespace

Counts erase(store::Store& store, const Tenant& tenant, const Erasure& erasure, const std::stop_token& cancel) {
  std::optional<store::Eraser> eraser;
  if (!erasure.dry_run) eraser.emplace(store, cancel);
  store::Reader reader(store, tenant, {.cancel = cancel, .workload = engine::Workload::kMaintenance});

  const auto erase_sets = [&](const RowSets& sets) {
    Counts counts;
    for (const store::RowSet& rows : sets) {
      counts[std::string(rows.table->public_name())] += store::count_rows(store, tenant, rows, cancel);
      if (eraser) eraser->erase(tenant, rows);
    }
    for (const store::Table* table : store::all_tables()) {
      if (eraser && table->dictionary != nullptr) sweep_dictionary(store, *eraser, tenant, *table, cancel);
    }
    return counts;
  };
  return std::visit(Overloaded{[&](const User& user) { return erase_sets(rows_of(reader, user)); },
                               [&](const AttributeValue& attribute) { return erase_sets(rows_of(reader, attribute)); },
                               [&](const Author& author) {
                                 const activity::Authored authored =
                                     activity::erase_user(store, tenant, author.id, erasure.dry_run);
                                 return Counts{{"activity_events", authored.events},
                                               {"activity_issues", authored.issues},
                                               {"activity_merge_requests", authored.merge_requests}};
                               },
                               [&](WholeTenant) {
                                 Counts counts = erase_sets(all_rows());
                                 std::erase_if(counts, [](const auto& table) { return table.second == 0; });
                                 return counts;
                               }},
                    erasure.subject);
}

}  // namespace spanfold::erasure
