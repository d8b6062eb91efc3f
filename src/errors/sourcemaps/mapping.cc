#include "errors/sourcemaps/mapping.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "errors/stacks/stack.h"

namespace spanfold::errors {
namespace {

constexpr size_t kMostMappedFrames = 200;
constexpr uint32_t kLinesAround = 3;
constexpr size_t kLongestShownLine = 240;

// In the order of the text.
std::vector<Frame> script_frames(std::string_view stack) {
  std::vector<Frame> frames;
  for (const Exception& exception : parse_stack(stack)) {
    std::ranges::copy_if(exception.frames, std::back_inserter(frames), [](const Frame& frame) {
      return frame.language == Language::kJavaScript && frame.line > 0 && frame.column > 0;
    });
  }
  std::ranges::sort(frames, {}, [](const Frame& frame) { return frame.text.data(); });
  frames.resize(std::min(frames.size(), kMostMappedFrames));
  return frames;
}

std::string explain_missing(const Script& script) {
  const std::string by_id = script.debug_id.empty() ? "" : fmt::format("the debug id {} or ", script.debug_id);
  const std::string by_name = script.release.empty() ? "its name, and the event names no release"
                                                     : fmt::format("its name in the release {}", script.release);
  return fmt::format("When this event arrived, {} had no source map by {}{}.", script.address, by_id, by_name);
}

std::vector<std::string> texts_of(std::map<std::string_view, std::string> by_script) {
  std::vector<std::string> texts;
  std::ranges::move(by_script | std::views::values, std::back_inserter(texts));
  return texts;
}

std::vector<Mapping::Line> lines_around(const SourcePlace& place) {
  std::vector<Mapping::Line> lines;
  const auto last = std::min<size_t>(place.line + kLinesAround, place.lines.size());
  for (uint32_t number = std::max(place.line, kLinesAround + 1) - kLinesAround; number <= last; ++number) {
    std::string_view text = place.lines[number - 1];
    strip_suffix(text, "\r");
    lines.push_back({number, repair_utf8(text.substr(0, kLongestShownLine))});
  }
  return lines;
}

// Without the source, the name that the caller used is the best there is for one that was minified.
std::string_view name_of_function(const Frame& frame, const SourcePlace& place,
                                  const std::optional<SourcePlace>& caller) {
  if (const std::string_view name = place.enclosing_function(); !name.empty()) return name;
  const std::string_view own = frame.function.substr(frame.function.rfind('.') + 1);
  if (own.size() > 3) return own;
  return place.lines.empty() && !own.empty() && caller && !caller->name.empty() ? caller->name : "<anonymous>";
}

}  // namespace

std::string Mapping::encode() const {
  if (sent_stack.empty() && problems.empty()) return "";
  json::object places;
  for (const auto& [place, lines] : contexts) {
    json::array& rows = places[place].emplace_array();
    for (const auto& [number, text] : lines) rows.push_back(json::array{number, text});
  }
  return to_text(json::array{sent_stack, places, json::array(problems.begin(), problems.end())});
}

Mapping Mapping::decode(std::string_view stored) {
  if (stored.empty()) return {};
  const json::value parts = parse_json(stored);
  Mapping mapping{std::string(parts.at(0).as_string())};
  for (const auto& [place, rows] : parts.at(1).as_object()) {
    for (const json::value& row : rows.as_array())
      mapping.contexts[place].push_back({row.at(0).to_number<uint32_t>(), std::string(row.at(1).as_string())});
  }
  for (const json::value& problem : parts.at(2).as_array()) mapping.problems.emplace_back(problem.as_string());
  return mapping;
}

Mapping apply_maps(MapLibrary& library, const Tenant& tenant, std::string_view release, ErrorEvent& event,
                   Arena& arena) {
  if (event.stack.empty() || (event.debug_ids.empty() && !library.has_any(tenant))) return {};
  const std::vector<Frame> frames = script_frames(event.stack);
  std::map<std::string_view, std::shared_ptr<const LoadedMap>> maps;
  std::map<std::string_view, std::string> problems;
  std::vector<std::optional<SourcePlace>> places(frames.size() + 1);
  for (size_t i = 0; const Frame& frame : frames) {
    const Script script{frame.file, release, first_text(event.debug_ids, {frame.file})};
    const auto [map, is_new] = maps.try_emplace(frame.file);
    if (is_new) map->second = library.find(tenant, script);
    if (!map->second) {
      if (!frame.library && (is_minified(frame) || !script.debug_id.empty()))
        problems.emplace(frame.file, explain_missing(script));
    } else if (const auto place = map->second->find(frame.line, frame.column)) {
      places[i] = *place;
    } else {
      problems.emplace(frame.file, fmt::format("The source map of {} doesn't fit: {}. Is it of another build?",
                                               frame.file, place.error()));
    }
    ++i;
  }

  Mapping mapping{.problems = texts_of(std::move(problems))};
  std::string stack;
  const char* copied = event.stack.data();
  for (size_t i = 0; i < frames.size(); ++i) {
    if (!places[i]) continue;
    const SourcePlace& place = *places[i];
    stack.append(copied, frames[i].text.data());
    stack += fmt::format("at {}{} ({}:{}:{}){}", frames[i].awaited ? "async " : "",
                         name_of_function(frames[i], place, places[i + 1]), place.file, place.line, place.column,
                         place.is_ignored ? kLibraryMark : "");
    copied = frames[i].text.data() + frames[i].text.size();
    if (!place.lines.empty())
      mapping.contexts.try_emplace(fmt::format("{}:{}", place.file, place.line), lines_around(place));
  }
  if (stack.empty()) return mapping;
  mapping.sent_stack = event.stack;
  event.stack = arena.copy(stack.append(copied, event.stack.data() + event.stack.size()));
  event.is_mapped = true;
  return mapping;
}

std::vector<std::string> missing_maps(std::string_view stack, std::string_view release) {
  std::map<std::string_view, std::string> problems;
  for (const Frame& frame : script_frames(stack)) {
    if (!frame.library && is_minified(frame)) problems.emplace(frame.file, explain_missing({frame.file, release}));
  }
  return texts_of(std::move(problems));
}

}  // namespace spanfold::errors
