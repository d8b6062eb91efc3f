#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "store/table.h"

// GitLab's tables, as far as Spanfold copies them. The rows route, the writer and the sync worker all go by this.
namespace spanfold::activity {

// One of GitLab's enums.
struct Code {
  int16_t value;
  std::string_view name;
};
using Codes = std::span<const Code>;

Codes actions();
Codes tiers();
Codes states();
Codes statuses();

inline constexpr int16_t kProduction = 0;
inline constexpr int16_t kSuccess = 2;

// What pipelines and webhooks report gets ids from here on: above GitLab's, and still exact in JavaScript.
inline constexpr int64_t kFirstOwnId = int64_t{1} << 52;
// A work item type that needs no row.
inline constexpr int64_t kOwnIncidentType = kFirstOwnId;

std::optional<int16_t> code_named(Codes codes, std::string_view name);
// Empty for a value that a later GitLab added.
std::string_view name_of(Codes codes, int16_t value);

// The store has no NULL: each type has a value that stands for it.
enum class Type {
  kId,    // Int64; 0 is none.
  kCode,  // Int16; -1 is none.
  kFlag,  // Bool; none is false.
  kTime,  // Int64 nanoseconds; 0 is none.
  kText,  // String.
  kTag,   // LowCardinality(String): the name of a class, such as `Issue`.
  kHash,  // String: hex digits, without the `\x` of PostgreSQL's bytea.
};

// What a row that is no deletion must give for a column.
enum class Need {
  kKey,               // A value. Deletions need it too.
  kValue,             // A value.
  kColumn,            // The column, which may be NULL.
  kOptionalInFile,    // A file may leave it out.
  kOptionalInSource,  // A file may leave it out, and PostgreSQL may lack the column.
  kUnused,            // It may be left out; it is checked, but not stored.
};

struct Column {
  std::string_view name;
  Type type;
  Need need;
  Codes codes;  // The names that may stand for a kCode.

  bool holds_text() const { return type == Type::kText || type == Type::kTag || type == Type::kHash; }
};

struct Table {
  std::string_view name;
  std::span<const Column> columns;  // The one or two of the key come first.
  bool is_optional = false;         // PostgreSQL may lack it.

  std::span<const Column> key() const { return columns.first(columns[1].need == Need::kKey ? 2 : 1); }
  std::optional<size_t> find(std::string_view column) const;
  const store::Table& stored() const;
  bool is_events() const { return name == "events"; }
};

// Rights come before what they guard, so writing in this order never shows a row under rights that it outlived.
std::span<const Table> tables();
// Throws kNotFound.
const Table& table_named(std::string_view name);

}  // namespace spanfold::activity
