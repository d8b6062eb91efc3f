#include "team/audit.h"

#include <fmt/format.h>

#include "base/hash.h"
#include "store/records.h"
#include "store/tables.h"

namespace spanfold::team {

void add_to_audit(store::Store& store, const Tenant& tenant, const AuditEntry& entry) {
  const json::object body{{"time", unix_nanos(entry.time)},
                          {"who", entry.who},
                          {"action", entry.action},
                          {"target", entry.target},
                          {"detail", entry.detail}};
  const std::string key =
      fmt::format("{:016x}{:08x}", INT64_MAX - unix_nanos(entry.time), static_cast<uint32_t>(hash128(to_text(body))));
  write_record(store, tenant, store::kAuditLog, {key, body});
}

std::vector<AuditEntry> read_audit(store::Reader& reader, size_t limit, const std::string& after,
                                   const std::string& target) {
  const Sql is_about = target.empty() ? sql("true") : sql("JSONExtractString(body, 'target') = {}", target);
  std::vector<AuditEntry> entries;
  for (const store::Record& record :
       read_records(reader, store::kAuditLog, sql("key > {} AND {}", after, is_about), limit)) {
    const auto text = [&](std::string_view name) { return std::string(record.body.at(name).as_string()); };
    entries.push_back({from_unix_nanos(record.body.at("time").as_int64()), text("who"), text("action"), text("target"),
                       text("detail"), record.key});
  }
  return entries;
}

void expire_audit(store::Store& store) {
  sweep_records(store, store::kAuditLog, sql("changed < {}", now() - std::chrono::days(400)));
}

}  // namespace spanfold::team
