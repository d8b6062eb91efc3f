#pragma once

#include <string>
#include <string_view>

#include "net/reply.h"

// Replies as the bytes of HTTP/1.1.
namespace spanfold::net {

enum class Framing { kLength, kChunks, kUntilClose };

std::string serialize_head(const Reply& reply, Framing framing, bool is_last);
// An empty piece ends the body.
std::string serialize_chunk(std::string_view piece);
std::string serialize_continue();

}  // namespace spanfold::net
