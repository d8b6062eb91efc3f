#pragma once

#include <optional>

#include "api/routes.h"
#include "store/reader.h"

// The two ends of every query route:
//
//   const Window window = request.parameters.window();
//   store::Reader reader = begin_query(services, request);
//   return query_reply({{"fruit", count_fruit(reader, window)}}, reader, window);
namespace spanfold::api {

// Call it once the route's own parameters are read. It reads `rollups`, refuses any parameter that is left, and gives
// the caller's view of the store, whose statements are cancelled when the caller leaves.
store::Reader begin_query(const Services& services, Request& request,
                          engine::Workload workload = engine::Workload::kQuery);

// A reply's `meta`. That of a window query also has `from` and `to`.
json::object meta_of(const store::Reader& reader, const std::optional<Window>& window = std::nullopt);
// `body` with its `meta`.
Reply query_reply(json::object body, const store::Reader& reader, const std::optional<Window>& window = std::nullopt);

// kEarliest stands for never.
json::value time_or_null(Timestamp time);
// So do the empty text and the id 0 for none.
inline json::value text_or_null(std::string_view text) { return text.empty() ? json::value() : json::value(text); }
json::value hex_or_null(auto id) { return id ? json::value(id.hex()) : json::value(); }

}  // namespace spanfold::api
