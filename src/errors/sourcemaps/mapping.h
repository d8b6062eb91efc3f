#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "errors/sourcemaps/library.h"
#include "model/error_event.h"

namespace spanfold::errors {

// What source maps made of an event, besides its new stack.
struct Mapping {
  struct Line {
    uint32_t number = 0;
    std::string text;
  };

  std::string sent_stack;                             // Empty unless a map applied.
  std::map<std::string, std::vector<Line>> contexts;  // The lines around a place, by `FILE:LINE`.
  std::vector<std::string> problems;                  // One for each script whose map is missing or doesn't fit.

  // As it is stored. An empty mapping is the empty text.
  std::string encode() const;
  static Mapping decode(std::string_view stored);
};

// Rewrites the event's frames that have maps into those of their sources. The new stack lives in the arena.
Mapping apply_maps(MapLibrary& library, const Tenant& tenant, std::string_view release, ErrorEvent& event,
                   Arena& arena);

// The problems of a stored event that no map was tried for.
std::vector<std::string> missing_maps(std::string_view stack, std::string_view release);

}  // namespace spanfold::errors
