#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/json.h"
#include "errors/group.h"
#include "errors/search.h"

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
  json::object attributes;
  json::object resource;
};

// A group's matching events, newest first, from just past `after`. Throws kNotFound for a group without any event.
std::vector<StoredEvent> list_events(store::Reader& reader, const Search& search, Fingerprint group, size_t limit,
                                     std::optional<EventKey> after = {});

}  // namespace spanfold::errors
