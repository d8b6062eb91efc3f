#pragma once

#include <string_view>

#include "base/arena.h"
#include "model/attribute.h"

// Puts `[Filtered]` in the place of passwords, tokens, cookies and the like.
namespace spanfold::formats::sentry {

// Those that a text gives a name: `password=...`, `"token": "..."`, `Bearer ...`, and a URL's `user:password@`.
std::string_view scrub(std::string_view text, Arena& arena);
// Also the whole value of a key that names one, at any depth.
Attributes scrub(Attributes attributes, Arena& arena);

}  // namespace spanfold::formats::sentry
