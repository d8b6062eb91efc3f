#include "traces/graph/find.h"

#include <algorithm>
#include <deque>
#include <sstream>

#include <re2/re2.h>

#include "base/text.h"

namespace spanfold::traces {
namespace {

std::string text_shown_by(const StoredSpan& span) {
  std::string shown;
  const auto add = [&](std::string_view text) { shown.append(text).append("\n"); };
  const auto add_all = [&](Attributes attributes) {
    for (const auto& [key, value] : attributes) shown.append(key).append("=").append(value.text).append("\n");
  };
  for (const std::string_view text : {span.service, span.name, span.sent.name, span.sent.status_message}) add(text);
  add_all(span.sent.attributes);
  add_all(span.origin->resource);
  for (const SpanEvent& event : span.sent.events) {
    add(event.name);
    add_all(event.attributes);
  }
  for (const SpanLink& link : span.sent.links) add_all(link.attributes);
  return shown;
}

}  // namespace

std::vector<SpanId> find_words(std::span<const StoredSpan> spans, const std::string& words) {
  RE2::Options any_case;
  any_case.set_literal(true);
  any_case.set_case_sensitive(false);
  std::deque<RE2> patterns;
  std::istringstream stream(words);
  for (std::string word; stream >> word;) patterns.emplace_back(word, any_case);

  std::vector<SpanId> found;
  for (const StoredSpan& span : spans) {
    const std::string shown = text_shown_by(span);
    // Part of an id would match by chance: "db" and "404" are both hex.
    const auto occurs = [&](const RE2& word) {
      return RE2::PartialMatch(shown, word) || equals_any_case(word.pattern(), span.sent.span_id.hex());
    };
    if (std::ranges::all_of(patterns, occurs)) found.push_back(span.sent.span_id);
  }
  return found;
}

}  // namespace spanfold::traces
