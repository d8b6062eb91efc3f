#include "erasure/erasure.h"

#include <algorithm>
#include <memory>
#include <set>
#include <vector>

#include "activity/layout/removal.h"
#include "base/pieces.h"
#include "erasure/attribute_match.h"
#include "model/error_event.h"
#include "store/dictionary.h"
#include "store/reader.h"
#include "store/tables.h"
#include "store/upkeep/erase.h"

namespace spanfold::erasure {
namespace {

using Counts = std::map<std::string, uint64_t>;
using RowSets = std::vector<store::RowSet>;

enum class Sites { kAll, kNamingUserOfTrace };

// The rows of a table that carry an attribute. What its dictionary holds for a row is as much the row's as its columns.
class Carriers {
 public:
  Carriers(store::Reader& reader, const store::Table& table, const AttributeMatch& match)
      : table_(table), match_(match) {
    if (table.dictionary == nullptr) return;
    const Sql entries = reader.from(*table.dictionary, match.at({store::AttributeSite::Form::kColumns}));
    reader.select(sql("SELECT DISTINCT id FROM {}", entries),
                  [&](std::string id) { entries_.push_back(std::move(id)); });
  }

  // Conditions that each fit in a mutation. A row may meet several.
  std::vector<Sql> conditions(Sites sites = Sites::kAll) const {
    std::vector<Sql> any;
    for (const store::AttributeSite& site : table_.attributes) {
      if (sites == Sites::kAll || site.names_user_of_trace) any.push_back(match_.at(site));
    }
    std::vector<Sql> conditions;
    for (const auto ids : pieces_of(entries_, kMostListedValues / std::max<size_t>(1, table_.references.size()))) {
      for (const std::string_view column : table_.references) any.push_back(sql("{} IN {}", Sql::name(column), ids));
      conditions.push_back(any_of(std::exchange(any, {})));
    }
    return conditions.empty() ? std::vector{any_of(any)} : conditions;
  }

  const store::Table& table() const { return table_; }

 private:
  const store::Table& table_;
  AttributeMatch match_;
  std::vector<std::string> entries_;
};

bool names_users_of_traces(const store::Table* table) {
  return std::ranges::any_of(table->attributes, &store::AttributeSite::names_user_of_trace);
}

// Those that tell whose a trace is come last, so that an erasure which is cut short still finds the traces next time.
std::vector<const store::Table*> tables_with_attributes() {
  std::vector<const store::Table*> tables;
  std::ranges::copy_if(store::all_tables(), std::back_inserter(tables),
                       [](const store::Table* table) { return !table->attributes.empty(); });
  std::ranges::stable_sort(tables, {}, names_users_of_traces);
  return tables;
}

std::vector<Carriers> carriers_of(store::Reader& reader, const AttributeMatch& match) {
  std::vector<Carriers> all;
  for (const store::Table* table : tables_with_attributes()) all.emplace_back(reader, *table, match);
  return all;
}

// Oldest first, so that a run of them lies in few parts.
std::vector<TraceId> traces_of(store::Reader& reader, const std::vector<Carriers>& all) {
  std::vector<TraceId> ids;
  for (const Carriers& carriers : all) {
    const store::Table& table = carriers.table();
    if (!names_users_of_traces(&table)) continue;
    reader.select_streaming(sql("SELECT {0} FROM {1} GROUP BY {0} ORDER BY min(day)", Sql::name(table.trace_column),
                                reader.from(table, any_of(carriers.conditions(Sites::kNamingUserOfTrace)))),
                            [&](TraceId id) { ids.push_back(id); });
  }
  std::set<TraceId> seen;
  std::erase_if(ids, [&](TraceId id) { return !seen.insert(id).second; });
  return ids;
}

// The sets share no row. Those that name the user go last.
RowSets rows_of(store::Reader& reader, const User& user) {
  const std::vector<std::string> keys{std::string(kUserKeys[0]), std::string(kUserKeys[1]), "user.email", "user.name"};
  const std::vector<Carriers> all = carriers_of(reader, {keys, user.id});
  const std::vector<TraceId> traces = traces_of(reader, all);
  RowSets sets;
  RowSets naming;
  for (const Carriers& carriers : all) {
    const store::Table* table = &carriers.table();
    const Sql& names_user = naming.emplace_back(store::RowSet{table, any_of(carriers.conditions())}).condition;
    for (const auto some : pieces_of(traces, kMostListedValues)) {
      sets.push_back({table, sql("{} IN {} AND NOT {}", Sql::name(table->trace_column), some, names_user)});
    }
  }
  sets.insert(sets.end(), naming.begin(), naming.end());
  return sets;
}

// A row may be in several of the sets, unless they are only to be counted.
RowSets rows_of(store::Reader& reader, const AttributeValue& attribute, bool dry_run) {
  RowSets sets;
  for (const Carriers& carriers : carriers_of(reader, {{&attribute.key, 1}, attribute.value})) {
    const std::vector<Sql> conditions = carriers.conditions();
    for (const Sql& condition : dry_run ? std::vector{any_of(conditions)} : conditions)
      sets.push_back({&carriers.table(), condition});
  }
  return sets;
}

// Every version of the records that have the value as a word of their free text.
RowSets records_quoting(store::Reader& reader, std::string_view value) {
  RowSets sets;
  for (const store::Table* table : store::all_tables()) {
    std::set<std::string> found;
    for (const std::string_view member : table->free_text_members) {
      const Sql quotes = sql(R"(match(JSONExtractString(body, {}), concat('(^|\\W)', regexpQuoteMeta({}), '($|\\W)')))",
                             member, value);
      reader.select(sql("SELECT DISTINCT key FROM {}", reader.from(*table, quotes)),
                    [&](std::string key) { found.insert(std::move(key)); });
    }
    const std::vector keys(found.begin(), found.end());
    for (const auto some : pieces_of(keys, kMostListedValues / 10)) sets.push_back({table, sql("key IN {}", some)});
  }
  return sets;
}

RowSets all_rows() {
  RowSets sets;
  for (const store::Table* table : store::all_tables()) {
    if (table->role == store::Role::kData || table->role == store::Role::kProgress) sets.push_back({table});
  }
  return sets;
}

// One method for each subject.
class Run {
 public:
  Run(store::Store& store, const Tenant& tenant, bool dry_run, const std::stop_token& cancel)
      : store_(store),
        cancel_(cancel),
        eraser_(dry_run ? nullptr : std::make_unique<store::Eraser>(store, cancel)),
        reader_(store, tenant, {.cancel = cancel, .workload = engine::Workload::kMaintenance}) {}

  Counts operator()(const User& user) {
    take(records_quoting(reader_, user.id));
    take(rows_of(reader_, user));
    return finish();
  }

  Counts operator()(const AttributeValue& attribute) {
    take(records_quoting(reader_, attribute.value));
    take(rows_of(reader_, attribute, !eraser_));
    return finish();
  }

  Counts operator()(const Author& author) {
    const activity::Authored authored = activity::erase_user(store_, reader_.tenant(), author.id, !eraser_);
    return {{"activity_events", authored.events},
            {"activity_issues", authored.issues},
            {"activity_merge_requests", authored.merge_requests}};
  }

  Counts operator()(WholeTenant) {
    take(all_rows());
    std::erase_if(counts_, [](const auto& table) { return table.second == 0; });
    return finish();
  }

 private:
  void take(const RowSets& sets) {
    for (const store::RowSet& rows : sets) {
      const uint64_t count = store::count_rows(store_, reader_.tenant(), rows, cancel_);
      // The copies that pins keep are seldom worth a line.
      if (count > 0 || rows.table->expires) counts_[std::string(rows.table->public_name())] += count;
      if (eraser_) eraser_->erase(reader_.tenant(), rows);
    }
  }

  // Removes what was worked out from the rows, and what only they referred to.
  Counts finish() {
    if (!eraser_) return counts_;
    for (const store::Table* table : store::all_tables()) {
      if (table->role == store::Role::kDerived) eraser_->erase(reader_.tenant(), {table});
      if (table->dictionary != nullptr) sweep_dictionary(store_, *eraser_, reader_.tenant(), *table, cancel_);
    }
    return counts_;
  }

  store::Store& store_;
  const std::stop_token cancel_;
  const std::unique_ptr<store::Eraser> eraser_;  // Null in a dry run.
  store::Reader reader_;
  Counts counts_;
};

}  // namespace

Counts erase(store::Store& store, const Tenant& tenant, const Erasure& erasure, const std::stop_token& cancel) {
  return std::visit(Run(store, tenant, erasure.dry_run, cancel), erasure.subject);
}

}  // namespace spanfold::erasure
