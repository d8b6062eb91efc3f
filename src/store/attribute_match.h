#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/params.h"

namespace spanfold::store {

// SQL for "one of these keys has this value, or is an array with it as an element", in each form that attributes are
// stored in.
class AttributeMatch {
 public:
  // `value` is not empty.
  AttributeMatch(std::span<const std::string> keys, std::string_view value);

  // In the columns `attributes` and `attribute_types`.
  std::string in_columns() const;
  // In typed JSON (model/attribute_json.h). `object` is a text and any path into it: `scope, 'attributes'`.
  std::string in_json(std::string_view object) const;

  // Binds `{value:String}` too.
  const engine::Params& params() const { return params_; }

 private:
  engine::Params params_;
  std::vector<std::string> keys_;  // Their placeholders.
};

}  // namespace spanfold::store
