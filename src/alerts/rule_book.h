#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "alerts/receiver.h"
#include "alerts/rule.h"
#include "store/reader.h"

// A tenant's stored rules.
namespace spanfold::alerts {

// By name.
std::vector<Rule> rules_of(store::Reader& reader);
// Throws kNotFound.
Rule find_rule(store::Reader& reader, std::string_view name);

// Throws BadField if the rule names a receiver that the operator hasn't.
void check_receiver(const Rule& rule, const Receivers& receivers);

// All or none. A rule that replaces one keeps its mute, and its age if it looks at the same things.
// With `prune`, the tenant's other rules go.
void save_rules(store::Store& store, const Tenant& tenant, std::span<Rule> rules, bool prune = false);
// These throw kNotFound.
Rule delete_rule(store::Store& store, const Tenant& tenant, std::string_view name);
Rule mute_rule(store::Store& store, const Tenant& tenant, std::string_view name, Timestamp until);

}  // namespace spanfold::alerts
