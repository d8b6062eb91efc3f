#pragma once

#include <string>
#include <string_view>

#include "base/arena.h"
#include "model/span.h"

// The span table's JSON columns, both ways. What is decoded lives in the arena.
namespace spanfold::traces {

// Empty for no attributes.
std::string encode_resource(Attributes resource);
Attributes decode_resource(std::string_view stored, Arena& arena);

std::string encode_scope(const Scope& scope);
Scope decode_scope(std::string_view stored, Arena& arena);

// The trace state, events and links; empty for a span that has none.
std::string encode_extras(const Span& span);
void decode_extras(std::string_view stored, Span& span, Arena& arena);

}  // namespace spanfold::traces
