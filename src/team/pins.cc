#include "team/pins.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/log.h"
#include "logs/pinned_logs.h"
#include "store/records.h"
#include "store/tables.h"
#include "store/upkeep/erase.h"
#include "traces/graph/trace.h"

namespace spanfold::team {
namespace {

constexpr size_t kMostPins = 1'000;
constexpr uint64_t kMostPinnedSpans = 2'000'000;

std::optional<traces::PinnedTrace> find_pin(store::Reader& reader, TraceId trace_id) {
  const std::vector<traces::PinnedTrace> pins = traces::pinned_among(reader, std::array{trace_id});
  return pins.empty() ? std::nullopt : std::optional(pins.front());
}

void check_room(store::Reader& reader, TraceId trace_id) {
  size_t pins = 1;
  uint64_t spans = traces::load_trace(reader, trace_id).nodes.size();
  if (spans == traces::kMostSpansInATrace)
    fail(Fault::kInvalid, "a pinned trace must have under {} spans: export this one", spans);
  for (const traces::PinnedTrace& other : traces::pinned_traces(reader)) {
    if (other.trace_id == trace_id) return;
    ++pins;
    spans += other.spans;
  }
  if (pins > kMostPins || spans > kMostPinnedSpans)
    fail(Fault::kInvalid, "a tenant may pin {} traces, with {} spans in all: unpin some", kMostPins, kMostPinnedSpans);
}

// Takes an Eraser, so that no copy brings back what is being erased.
void copy_traces(const store::Eraser&, store::Store& store, store::Reader& reader, std::span<const TraceId> ids) {
  traces::copy_spans(store, reader, ids);
  logs::copy_logs(store, reader, ids);
}

}  // namespace

traces::PinnedTrace pin(store::Store& store, const Tenant& tenant, TraceId trace_id, const std::stop_token& cancel) {
  const store::Eraser turn(store, cancel);
  store::Reader reader(store, tenant);
  check_room(reader, trace_id);
  copy_traces(turn, store, reader, std::array{trace_id});
  const std::optional<traces::PinnedTrace> pinned = find_pin(reader, trace_id);
  if (!pinned) fail(Fault::kNotFound, "the trace {} has just expired", trace_id.hex());
  return *pinned;
}

traces::PinnedTrace unpin(store::Store& store, const Tenant& tenant, TraceId trace_id, const std::stop_token& cancel) {
  const store::Eraser eraser(store, cancel);
  store::Reader reader(store, tenant);
  const std::optional<traces::PinnedTrace> pinned = find_pin(reader, trace_id);
  if (!pinned) fail(Fault::kNotFound, "the trace {} is not pinned", trace_id.hex());
  for (const store::Table* table : {&store::kPinnedLogs, &store::kPinnedSpans})
    eraser.erase(tenant, {table, sql("trace_id = {}", trace_id)});
  return *pinned;
}

void complete_pins(store::Store& store, const std::stop_token& stop) {
  for (const Tenant& tenant : tenants_in(store, store::kPinnedSpans)) {
    try {
      const store::Eraser turn(store, stop);
      store::Reader reader(store, tenant, {.cancel = stop, .workload = engine::Workload::kMaintenance});
      std::vector<TraceId> ids;
      std::ranges::transform(traces::pinned_traces(reader), std::back_inserter(ids), &traces::PinnedTrace::trace_id);
      copy_traces(turn, store, reader, ids);
    } catch (const Error& error) {
      if (stop.stop_requested()) throw;
      log::error("the pins of {} may lack what arrived after them: {}", tenant.name(), error.what());
    }
  }
}

}  // namespace spanfold::team
