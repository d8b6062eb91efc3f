#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/sql.h"
#include "store/table.h"

namespace spanfold::erasure {

// "One of these keys has this value, or is an array with it as an element."
struct AttributeMatch {
  std::span<const std::string> keys;
  std::string_view value;  // Not empty.

  // The condition for one of the places where a table keeps attributes.
  Sql at(const store::AttributeSite& site) const;
};

}  // namespace spanfold::erasure
