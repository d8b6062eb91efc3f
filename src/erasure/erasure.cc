#include "erasure/erasure.h"

#include <algorithm>
#include <vector>

#include "activity/layout/removal.h"
#include "base/overloaded.h"
#include "erasure/attribute_match.h"
#include "store/reader.h"
#include "store/tables.h"
#include "store/upkeep/erase.h"

namespace spanfold::erasure {
namespace {

using Counts = std::map<std::string, uint64_t>;
using RowSets = std::vector<store::RowSet>;

enum class Sites { kAll, kSpeakingForTrace };

Sql carries(const store::Table& table, const AttributeMatch& match, Sites sites = Sites::kAll) {
  std::vector<Sql> conditions;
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
    reader.select_streaming(
        sql("SELECT {0} FROM {1} GROUP BY {0} ORDER BY min({2})", Sql::name(table->trace_column),
            reader.from(*table, carries(*table, match, Sites::kSpeakingForTrace)), Sql::name(table->time.name)),
        [&](TraceId id) { ids.push_back(id); });
  }
  return ids;
}

// The sets share no row. In each table, the rows that name the user go last.
RowSets rows_of(store::Reader& reader, const User& user) {
  constexpr size_t kTracesPerSet = 20'000;  // Keeper takes a mutation of up to 1 MiB.
  const std::vector<std::string> keys{"user.id", "enduser.id", "user.email", "user.name"};
  const AttributeMatch match{keys, user.id};
  const std::vector<TraceId> traces = traces_carrying(reader, match);

  RowSets sets;
  for (const store::Table* table : tables_with_attributes()) {
    const Sql names_user = carries(*table, match);
    for (size_t first = 0; first < traces.size(); first += kTracesPerSet) {
      const auto some = std::span(traces).subspan(first, std::min(kTracesPerSet, traces.size() - first));
      sets.push_back({table, sql("{} IN {} AND NOT {}", Sql::name(table->trace_column), some, names_user)});
    }
    sets.push_back({table, names_user});
  }
  return sets;
}

RowSets rows_of(const AttributeValue& attribute) {
  RowSets sets;
  for (const store::Table* table : tables_with_attributes())
    sets.push_back({table, carries(*table, {{&attribute.key, 1}, attribute.value})});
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
  const auto erase_sets = [&](const RowSets& sets) {
    Counts counts;
    for (const store::RowSet& rows : sets) {
      counts[std::string(rows.table->name)] += store::count_rows(store, tenant, rows, cancel);
      if (!erasure.dry_run) store::erase_rows(store, tenant, rows, cancel);
    }
    return counts;
  };
  return std::visit(
      Overloaded{[&](const User& user) {
                   store::Reader reader(store, tenant, {.cancel = cancel, .workload = engine::Workload::kMaintenance});
                   return erase_sets(rows_of(reader, user));
                 },
                 [&](const AttributeValue& attribute) { return erase_sets(rows_of(attribute)); },
                 [&](const Author& author) {
                   const activity::Authored authored = activity::erase_user(store, tenant, author.id, erasure.dry_run);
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
