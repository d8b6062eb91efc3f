#pragma once

#include <span>
#include <string>
#include <vector>

#include "errors/stacks/frame.h"

namespace spanfold::errors {

// Where an exception was thrown, in terms that hold from one build, host or browser to the next.
struct Place {
  std::vector<std::string> keys;  // Of the innermost frames of the application.
  Language language = Language::kNative;
  bool is_nameless = false;  // The first of them has no name that counts.
  bool is_minified = false;
};

// `from_browser` is for frames that no longer show it, since a source map has replaced their addresses.
Place place_of(std::span<const Frame> frames, bool from_browser);

}  // namespace spanfold::errors
