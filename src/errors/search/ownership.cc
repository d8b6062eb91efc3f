#include "errors/search/ownership.h"

#include <algorithm>

#include "query/render.h"
#include "store/records.h"
#include "store/tables.h"

namespace spanfold::errors {

std::map<Fingerprint, Ownership> ownership_of(store::Reader& reader, std::span<const Fingerprint> groups) {
  std::vector<std::string> keys;
  std::ranges::transform(groups, std::back_inserter(keys), &Fingerprint::hex);
  std::map<Fingerprint, Ownership> found;
  for (const store::Record& record : read_records(reader, store::kErrorOwners, sql("key IN {}", keys))) {
    const auto text = [&](std::string_view name) { return std::string(record.body.at(name).as_string()); };
    found[Fingerprint::from_hex(record.key).value()] = {text("assignee"), text("note"), text("link")};
  }
  return found;
}

void set_ownership(store::Store& store, const Tenant& tenant, Fingerprint group, const Ownership& ownership) {
  const json::object body{{"assignee", ownership.assignee}, {"note", ownership.note}, {"link", ownership.link}};
  write_record(store, tenant, store::kErrorOwners, {group.hex(), body});
}

std::vector<Fingerprint> assigned_groups(store::Reader& reader, const query::Test* test) {
  const Sql assignee = sql("JSONExtractString(body, 'assignee')");
  std::vector<Fingerprint> groups;
  reader.select(sql("SELECT key FROM {} AND {} != '' AND {}", reader.from_latest(store::kErrorOwners), assignee,
                    test == nullptr ? sql("true") : render(*test, query::Column{assignee})),
                [&](std::string_view key) { groups.push_back(Fingerprint::from_hex(key).value()); });
  return groups;
}

}  // namespace spanfold::errors
