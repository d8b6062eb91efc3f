#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace spanfold {

// Gives the text for a placeholder, by its name, which may be empty or a number, and by its place among the values.
using TemplateValue = std::function<std::optional<std::string>(std::string_view name, size_t position)>;

// Fills in the placeholders of printf, Python, SLF4J and Serilog: `%s`, `%(name)d`, `%1$s`, `{}`, `{0}` and
// `{@Name:x}`. One without a value stays as it is.
std::string fill_template(std::string_view pattern, const TemplateValue& value_of);

}  // namespace spanfold
