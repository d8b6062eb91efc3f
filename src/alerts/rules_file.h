#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alerts/receiver.h"
#include "alerts/rule.h"

// Rules as YAML: `rules`, with each under its name, or as a list in which each has a `name`.
namespace spanfold::alerts {

// Throws kInvalid, with the line of every rule's first fault.
std::vector<Rule> read_rules_file(std::string_view text, const Receivers& receivers);
std::string write_rules_file(std::span<const Rule> rules);

}  // namespace spanfold::alerts
