#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "engine/sql.h"
#include "query/predicate.h"

// The one place where a predicate becomes SQL.
namespace spanfold::query {

// How a table has a field.
struct Column {
  Sql value;
  std::optional<Sql> text;        // Where the value is no text.
  std::optional<Sql> is_present;  // Where an empty text is not the same as none.

  const Sql& as_text() const { return text ? *text : value; }
};

// An attribute of a row that has the columns `attributes` and `resource`: its own, else its resource's.
Column attribute_column(std::string_view key);
// The same where no resource has the key. The index on attribute values serves only this form.
Column own_attribute_column(std::string_view key);

// A condition, in parentheses where it needs them.
Sql render(const Predicate& predicate, const std::function<Column(const Field&)>& column_of);

}  // namespace spanfold::query
