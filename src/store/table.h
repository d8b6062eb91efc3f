#pragma once

#include <chrono>
#include <span>
#include <string_view>

#include "base/time.h"

// What the code must know of a table beyond its columns. Retention, sharding, the choice of rollups, erasure, backups
// and `verify` all go by this, and by no convention of names. The descriptors themselves are in tables.h.
namespace spanfold::store {

// A projection, and the view of the same name through which it is read.
struct Rollup {
  std::string_view name;
  // Of its buckets of time. Its view then has the columns `tenant`, `day` and `bucket`, the bucket's first minute.
  std::chrono::minutes width{};
  std::span<const std::string_view> keys;  // The table's columns that it is grouped by.
  std::string_view count_column;           // Empty if it doesn't count rows.
  bool has_durations = false;
};

// A further way to read a table.
struct View {
  std::string_view name;
};

// How backups and erasure treat a table.
enum class Role {
  kData,         // Tenants' rows.
  kDictionary,   // What the rows of another table have in common. A row goes once none of them refers to it.
  kDerived,      // Worked out from other rows. It is not backed up, and any erasure clears its tenant's.
  kProgress,     // A sync's cursor. It is backed up first, so that a restored cursor is never ahead of the rows.
  kPermissions,  // Tokens and the list of erased users, which outlast the erasure of their tenant.
  kSettings,     // Of the whole store. A restore replaces them.
  kBookkeeping,  // Of this copy of the store. It is not backed up.
};

// Which retention a table follows.
enum class RetentionClass { kSpans, kErrors, kLogs };

// A row's own time, as the column that the table's index can follow.
struct TimeColumn {
  std::string_view name;
  Duration unit{};
};

// A place in a row where attributes are kept.
struct AttributeSite {
  enum class Form {
    kColumns,   // `attributes` and `attribute_types`.
    kJson,      // `column` is typed JSON (model/attribute_json.h).
    kJsonItem,  // `column` is an object that has that as its `attributes`.
    kJsonList,  // `column` is an object with a list of such, named `member`.
    kValue,     // `column` is the text of the one attribute `member`.
  };

  Form form;
  std::string_view column;
  std::string_view member;
  bool names_user_of_trace = false;  // A user who is named here is the user of the row's whole trace.
};

// Where a row names one of GitLab's users, and how that is wiped. `{users:Array(Int64)}` is bound.
struct Authorship {
  std::string_view condition;
  std::string_view change;
};

struct Table {
  std::string_view name;
  std::string_view shown_as;  // In replies and metrics, where that is not its name.
  Role role = Role::kData;

  std::string_view sharded_by;  // Empty where each shard has all rows.
  bool is_per_node = false;     // Never replicated.
  bool replaces_rows = false;   // A merge may fold several rows into one.

  bool expires = false;  // It is partitioned by the column `day`, and retention drops whole days.
  RetentionClass retention_class = RetentionClass::kSpans;
  bool is_expendable = false;  // Past --max-disk, all its days go before any other row does.
  TimeColumn time;

  std::span<const Rollup* const> rollups;
  std::span<const View* const> views;

  // Its columns `references` hold ids of rows that the dictionary has for the same tenant and day.
  const Table* dictionary = nullptr;
  std::span<const std::string_view> references;

  // The table of an earlier format, whose rows are converted into this one's a day at a time.
  const Table* predecessor = nullptr;

  // What erasure looks at.
  std::span<const AttributeSite> attributes;
  std::string_view trace_column;
  Authorship authorship;
  // A record's members with free text. The record is deleted when one of them has an erased value as a word.
  std::span<const std::string_view> free_text_members;

  std::string_view public_name() const { return shown_as.empty() ? name : shown_as; }
  bool has_tenants() const { return role != Role::kSettings && role != Role::kBookkeeping; }
};

}  // namespace spanfold::store
