#include "formats/decoding.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"

namespace spanfold::formats {
namespace {

template <typename Item>
void add_within_limit(std::vector<Item>& list, const Item& item, bool& past_limit) {
  if (list.size() < kLongestList) return list.push_back(item);
  past_limit = true;
}

// Leaves each key where it first stood, with its last value. `place_of(key, kept)` gives that place, or `kept`.
size_t merge_repeats(std::vector<Attribute>& items, const auto& place_of) {
  size_t kept = 0;
  for (const Attribute& item : items) {
    const size_t place = place_of(item.key, kept);
    items[place] = item;
    if (place == kept) ++kept;
  }
  return kept;
}

template <typename Enum>
Enum constant_named(std::string_view name, const auto& names) {
  name.remove_prefix(name.rfind('_') + 1);
  const auto found = std::ranges::find_if(names, [&](std::string_view known) { return equals_any_case(known, name); });
  return found == names.end() ? Enum{} : static_cast<Enum>(found - names.begin());
}

}  // namespace

Timestamp time_from_nanos(uint64_t nanos) {
  return from_unix_nanos(static_cast<int64_t>(std::min<uint64_t>(nanos, unix_nanos(kLatest))));
}

Timestamp time_from_micros(uint64_t micros) {
  return time_from_nanos(std::min<uint64_t>(micros, unix_nanos(kLatest) / 1000) * 1000);
}

void AttributeList::add(const Attribute& attribute) { add_within_limit(items_, attribute, past_limit_); }

Attributes AttributeList::take(Arena& arena, Tally& tally) {
  constexpr size_t kWorthHashing = 64;
  size_t kept = 0;
  if (items_.size() < kWorthHashing) {
    kept = merge_repeats(items_, [&](std::string_view key, size_t end) {
      size_t place = 0;
      while (place < end && items_[place].key != key) ++place;
      return place;
    });
  } else {
    std::unordered_map<std::string_view, size_t> places;
    kept =
        merge_repeats(items_, [&](std::string_view key, size_t end) { return places.emplace(key, end).first->second; });
  }
  tally.add(Counter::kRepairedKey, items_.size() - kept);
  const Attributes result = arena.copy(Attributes(items_).first(kept));
  items_.clear();
  return result;
}

std::string_view Decoding::checked_text(std::string_view bytes) {
  if (is_utf8(bytes)) return bytes;
  tally.add(Counter::kRepairedText);
  return arena.copy(repair_utf8(bytes));
}

void SpanDraft::reset() {
  span = {};
  ids = {};
  events_.clear();
  links_.clear();
  past_limit_ = false;
}

void SpanDraft::add_event(const SpanEvent& event) { add_within_limit(events_, event, past_limit_); }

void SpanDraft::add_link(const SentIds& target, SpanLink link, Tally& tally) {
  if (!target.trace || !target.span) return tally.add(Counter::kRepairedLink);
  link.trace_id = *target.trace;
  link.span_id = *target.span;
  add_within_limit(links_, link, past_limit_);
}

void SpanDraft::deliver(Decoding& decoding, SpanSink& sink) {
  if (past_limit_ || decoding.past_limit) return decoding.tally.add(Counter::kSpanPastLimit);
  if (decoding.malformed) return decoding.tally.add(Counter::kSpanMalformed);
  if (!ids.trace) return decoding.tally.add(Counter::kSpanBadTraceId);
  if (!ids.span) return decoding.tally.add(Counter::kSpanBadSpanId);
  if (!ids.parent) decoding.tally.add(Counter::kRepairedParent);
  span.trace_id = *ids.trace;
  span.span_id = *ids.span;
  span.parent_span_id = ids.parent.value_or(SpanId{});
  span.events = events_;
  span.links = links_;
  sink.add(span);
}

SpanKind kind_named(std::string_view name) { return constant_named<SpanKind>(name, kKindNames); }
SpanStatus status_named(std::string_view name) { return constant_named<SpanStatus>(name, kStatusNames); }

}  // namespace spanfold::formats
