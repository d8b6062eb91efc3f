#pragma once

#include <cstdint>
#include <map>
#include <stop_token>
#include <string>
#include <variant>

#include "model/tenant.h"
#include "store/store.h"

// Takes a person, an attribute's value or a whole tenant off the disk. Where to look is in the tables' descriptors.
namespace spanfold::erasure {

// Every trace that names the user, with its errors, and the errors that name the user themselves.
struct User {
  std::string id;
};

// The rows that have this value anywhere.
struct AttributeValue {
  std::string key;
  std::string value;
};

// One of GitLab's users.
struct Author {
  int64_t id = 0;
};

// All of a tenant's data but its tokens and its list of erased users.
struct WholeTenant {};

struct Erasure {
  std::variant<User, AttributeValue, Author, WholeTenant> subject;
  bool dry_run = false;
};

// The rows that there were, by table. It is harmless when repeated, and one that was cut short finishes when run again.
std::map<std::string, uint64_t> erase(store::Store& store, const Tenant& tenant, const Erasure& erasure,
                                      const std::stop_token& cancel);

}  // namespace spanfold::erasure
