#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/arena.h"
#include "errors/search/group.h"
#include "errors/search/search.h"
#include "model/attribute.h"

namespace spanfold::errors {

// A time, and an id that breaks ties.
using EventKey = std::tuple<Timestamp, uint64_t>;

struct StoredEvent {
  Timestamp time;
  uint64_t id = 0;
  ErrorSource source{};
  std::string type;
  std::string message;
  std::string stack;
  TraceId trace_id;
  SpanId span_id;
  std::string user;
  std::string url;
  std::string browser;
  std::string version;
  Attributes attributes;
  Attributes resource;
  Standing standing{};
  Fingerprint caused_by;
  std::string mapping;  // For Mapping::decode.
};

// A group's matching events, newest first, from just past `after`. Throws kNotFound for a group without any event.
// Their attributes live in the arena.
std::vector<StoredEvent> list_events(store::Reader& reader, const Search& search, Fingerprint group, size_t limit,
                                     Arena& arena, std::optional<EventKey> after = {});

}  // namespace spanfold::errors
