#include "errors/grouping/fingerprint.h"

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include <fmt/format.h>
#include <re2/re2.h>

#include "errors/grouping/stored_hash.h"
#include "errors/grouping/wording.h"
#include "errors/stacks/stack.h"

namespace spanfold::errors {
namespace {

constexpr size_t kGroupedMessageBytes = 8192;
constexpr size_t kMostHeld = 16;

bool has_own_frames(const Exception& exception) { return !std::ranges::all_of(exception.frames, &Frame::library); }

// Of an exception and its causes, the first that has a frame of the application; else the last.
// Where that only holds others, the same for each of those.
std::vector<Exception*> telling_exceptions(std::vector<Exception>& all) {
  std::vector<Exception*> telling;
  for (auto first = all.begin(); first != all.end() && telling.size() < kMostHeld;) {
    const auto end = std::find_if(first + 1, all.end(), std::mem_fn(&Exception::is_held));
    const auto found =
        std::find_if(first, end - 1, [](const Exception& each) { return !each.holds_others && has_own_frames(each); });
    if (!found->holds_others) telling.push_back(&*found);
    if (std::none_of(all.begin(), found + 1, std::mem_fn(&Exception::holds_others))) break;
    first = end;
  }
  return telling.empty() ? std::vector{&all.front()} : telling;
}

// The stack of .NET's inner exception ends where that of the outer begins, so together they are the place.
void join_inner_frames(std::vector<Exception>& all) {
  std::vector<Frame>& outer = all[0].frames;
  if (all[0].holds_others || !has_own_frames(all[0]) || outer[0].language != Language::kDotNet) return;
  for (const Exception& inner : std::span(all).subspan(1, std::min(all.size() - 1, kMostHeld))) {
    if (!inner.frames.empty() && inner.frames[0].text.data() < outer[0].text.data())
      outer.insert(outer.begin(), inner.frames.begin(), inner.frames.end());
  }
}

std::string text_to_group(const ErrorEvent& event) {
  std::string text =
      without_escapes((event.pattern.empty() ? event.message : event.pattern).substr(0, kGroupedMessageBytes));
  if (event.source == ErrorSource::kSentry && (!event.pattern.empty() || event.type == "Error"))
    return with_values(text);
  // A path in a span's name is a route, which tells operations apart.
  if (event.message_is_span_name) {
    text.erase(std::min(text.find('?'), text.size()));
    std::ranges::replace(text, '/', ' ');
  }
  return text;
}

std::string key_of(const Exception& exception, bool from_browser) {
  constexpr size_t kLongestMinifiedName = 3;
  const Place place = place_of(exception.frames, from_browser);
  std::string_view type = exception.type;
  // Firefox's name for a stack overflow.
  if (type == "InternalError" && !place.keys.empty() && is_engine_message(exception)) type = "RangeError";
  if (place.is_minified && type.size() <= kLongestMinifiedName) type = "Error";

  std::string key = fmt::format("{}\n", type);
  for (const std::string& frame : place.keys) key += frame + '\n';
  return key + wording_of(exception, place);
}

// The seed is part of every stored fingerprint.
Fingerprint hash_key(std::string_view key) { return {stored_hash(key, 1)}; }

}  // namespace

ErrorEvent with_plain_stack(ErrorEvent event, Arena& arena) {
  if (event.stack.contains('\x1b')) event.stack = arena.copy(without_escapes(event.stack));
  if (event.source != ErrorSource::kLog || !event.stack.empty() || !event.message.contains('\n')) return event;

  const std::string_view body = arena.copy(without_escapes(event.message));
  const Exception printed = parse_stack(body).front();
  if (printed.frames.empty()) return event;
  event.stack = body;
  if (event.type == "Error" && !printed.type.empty()) event.type = printed.type;
  event.message = printed.type.empty() ? body.substr(0, body.find('\n')) : printed.message;
  return event;
}

Grouping group(std::string_view service, const ErrorEvent& event) {
  // An event's name holds no values, though with its dots it looks like a host.
  if (event.source == ErrorSource::kLog && event.stack.empty() &&
      first_text(event.attributes, {"event.name"}) == event.message)
    return {fmt::format("{}\n{}\n{}", service, event.type, event.message), event.type, event.message};

  std::vector<Exception> all = parse_stack(event.stack);
  const std::string message = text_to_group(event);
  all[0].type = event.type;
  all[0].message = message;
  all[0].holds_others |= is_container(event.type);
  join_inner_frames(all);

  // How many there are of each, and in what order, is chance.
  std::map<std::string, const Exception*> keys;
  for (Exception* exception : telling_exceptions(all)) {
    if (exception->type.empty()) exception->type = "Error";
    keys.emplace(key_of(*exception, event.is_mapped), exception);
  }
  const Exception& first = *keys.begin()->second;
  Grouping grouping{std::string(service), first.type, &first == all.data() ? event.message : first.message};
  for (const auto& [key, exception] : keys) grouping.key += '\n' + key;
  return grouping;
}

Fingerprint fingerprint_of(const ErrorEvent& event, const Grouping& grouping) {
  static const RE2 kDefault(R"(\{\{ ?default ?\}\})");
  if (event.fingerprint.empty() || RE2::FullMatch(event.fingerprint, kDefault)) return hash_key(grouping.key);
  if (const auto own = Fingerprint::from_hex(event.fingerprint); event.fingerprint.size() == 16 && own && *own) {
    return *own;
  }
  std::string key(event.fingerprint);
  if (RE2::GlobalReplace(&key, kDefault, "") > 0) key += grouping.key;
  return hash_key(key);
}

}  // namespace spanfold::errors
