#include "api/json_body.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::api {

JsonBody::JsonBody(std::string_view text, std::initializer_list<std::string_view> known) {
  json::value body = parse_json(text);
  if (!body.is_object()) fail(Fault::kInvalid, "the body must be a JSON object");
  object_ = std::move(body.get_object());
  for (const auto& [name, value] : object_) {
    if (known.size() > 0 && std::ranges::count(known, std::string_view(name)) == 0)
      fail(Fault::kInvalid, "unknown field {}: use {}", excerpt(name), fmt::join(known, ", "));
  }
}

const json::value* JsonBody::find(std::string_view name) const {
  const json::value* value = object_.if_contains(name);
  return value == nullptr || value->is_null() ? nullptr : value;
}

std::optional<std::string> JsonBody::text(std::string_view name, size_t longest) const {
  const json::value* value = find(name);
  if (value == nullptr) return std::nullopt;
  if (!value->is_string() || value->get_string().size() > longest)
    fail(Fault::kInvalid, "`{}` must be a text of up to {} bytes", name, longest);
  return std::string(value->get_string());
}

std::string JsonBody::required_text(std::string_view name) const {
  std::string value = text(name).value_or("");
  if (value.empty()) fail(Fault::kInvalid, "`{}` is missing", name);
  return value;
}

}  // namespace spanfold::api
