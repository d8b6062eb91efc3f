#pragma once

#include <string>
#include <vector>

#include "store/reader.h"

namespace spanfold::team {

// One thing that someone has changed. It holds no secret, and no value that was erased.
struct AuditEntry {
  Timestamp time;
  std::string who;
  std::string action;  // `error.resolve`, `token.create`.
  std::string target;
  std::string detail;
  std::string key;  // Of a stored one. Keys ascend as times descend.
};

void add_to_audit(store::Store& store, const Tenant& tenant, const AuditEntry& entry);

// Newest first, from the key after `after`. With a `target`, only its entries.
std::vector<AuditEntry> read_audit(store::Reader& reader, size_t limit, const std::string& after,
                                   const std::string& target = "");

void expire_audit(store::Store& store);

}  // namespace spanfold::team
