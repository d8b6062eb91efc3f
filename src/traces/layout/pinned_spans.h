#pragma once

#include <span>
#include <string>
#include <vector>

#include "traces/layout/stored_spans.h"

// Copies of spans, which retention leaves alone. A trace is pinned while it has any.
namespace spanfold::traces {

struct PinnedTrace {
  TraceId trace_id;
  Timestamp start;
  Duration duration{};
  uint64_t spans = 0;
  std::string service;  // Of its root, as is the name.
  std::string name;
};

// Latest first.
std::vector<PinnedTrace> pinned_traces(store::Reader& reader);
std::vector<PinnedTrace> pinned_among(store::Reader& reader, std::span<const TraceId> ids);

// Copies those of the traces' spans that have no copy yet.
void copy_spans(store::Store& store, store::Reader& reader, std::span<const TraceId> ids);

// Adds the copies that meet a condition, as far as `set` lacks them. Load `set` first: a day is copied before it is
// dropped, so no span is then missed.
void add_pinned_spans(store::Reader& reader, const Sql& condition, SpanSet& set);

}  // namespace spanfold::traces
