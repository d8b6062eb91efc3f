#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"

namespace spanfold::api {

// A request's JSON object, read a field at a time. Every failure is a kInvalid that names the field.
class JsonBody {
 public:
  // Refuses any field but `known`, unless that is empty.
  JsonBody(std::string_view text, std::initializer_list<std::string_view> known);

  // Null when it is absent or null.
  const json::value* find(std::string_view name) const;
  bool has(std::string_view name) const { return object_.contains(name); }
  std::optional<std::string> text(std::string_view name, size_t longest = 1'000) const;
  std::string required_text(std::string_view name) const;

 private:
  json::object object_;
};

}  // namespace spanfold::api
