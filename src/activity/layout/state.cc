#include "activity/layout/state.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.h"
#include "base/json.h"
#include "engine/block.h"
#include "store/store.h"
#include "store/tables.h"

namespace spanfold::activity {
namespace {

struct StateBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<Timestamp> version{*this, "version", "Int64"};
  engine::Values<bool> purge_due{*this, "purge_due", "Bool"};
  engine::Texts document{*this, "document"};
};

}  // namespace

State State::read(store::Reader& reader) {
  State state;
  json::value document;
  reader.select(sql("SELECT version, purge_due, document FROM {}", reader.from(store::kActivityState)),
                [&](Timestamp version, bool purge_due, std::string_view text) {
                  if (version < state.version) return;
                  state = {.version = version, .purge_due = purge_due};
                  document = parse_json(text);
                });
  if (document.is_null()) return state;
  for (const auto& [name, table] : document.at("tables").as_object()) {
    state.tables[std::string(name)] = {.synced_at = from_unix_nanos(table.at("synced_at").as_int64()),
                                       .pending = table.at("pending").as_int64(),
                                       .swept_before = from_unix_nanos(table.at("swept_before").as_int64())};
  }
  state.checkpoint = to_text(document.at("checkpoint"));
  state.checkpoint_version = from_unix_nanos(document.at("checkpoint_version").as_int64());
  return state;
}

Timestamp State::synced_at() const {
  if (tables.empty()) return kEarliest;
  const auto [first, last] =
      std::ranges::minmax(tables | std::views::values | std::views::transform(&TableState::synced_at));
  return is_synced() ? first : last;
}

WriteAccess::WriteAccess(store::Store& store, const Tenant& tenant)
    : lease_(store.leases(), "activity/" + tenant.name()),
      engine_(store.engine()),
      reader_(store, tenant, {.workload = engine::Workload::kMaintenance}) {
  lease_.hold(std::chrono::minutes(10));
  state_ = State::read(reader_);
}

Timestamp WriteAccess::next_version() {
  static std::mutex mutex;
  static Timestamp latest;
  const std::lock_guard lock(mutex);
  latest = std::max({now(), latest + Duration(1), state_.version + Duration(1)});
  return latest;
}

void WriteAccess::save_state() {
  json::object tables;
  for (const auto& [name, table] : state_.tables) {
    tables[name] = {{"synced_at", unix_nanos(table.synced_at)},
                    {"pending", table.pending},
                    {"swept_before", unix_nanos(table.swept_before)}};
  }
  state_.version = next_version();
  StateBlock block;
  block.tenant.add(tenant());
  block.version.add(state_.version);
  block.purge_due.add(state_.purge_due);
  block.document.add(to_text(json::object{{"tables", tables},
                                          {"checkpoint", parse_json(state_.checkpoint)},
                                          {"checkpoint_version", unix_nanos(state_.checkpoint_version)}}));
  insert(store::kActivityState, block.encode());
}

void WriteAccess::insert(const store::Table& table, std::string block) {
  if (!lease_.try_hold()) fail(Fault::kUnavailable, "another server has taken over this tenant's activity: try again");
  engine_.insert(table.name, {&block, 1});
}

}  // namespace spanfold::activity
