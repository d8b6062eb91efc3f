#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/text.h"
#include "model/buckets.h"
#include "traces/analysis/facets.h"
#include "traces/search/trace_list.h"

// What every query should answer, computed the obvious way from spans in memory.
namespace spanfold::traces {

struct PlainSpan {
  TraceId trace_id;
  SpanId span_id;
  SpanId parent_span_id;
  Timestamp start;
  Duration duration{};
  std::map<std::string, std::string> keys;  // By filter key. What is absent has no entry.

  std::string get(const std::string& key) const { return keys.contains(key) ? keys.at(key) : ""; }
};

using PlainSpans = std::vector<PlainSpan>;

// The model reads the terms themselves, so that it checks the parser too.
struct Question {
  Window window;
  Terms terms;

  operator SpanQuery() const { return parse_span_query(window, terms); }
};

bool compare(auto value, Term::Operator op, auto bound) {
  using enum Term::Operator;
  return value == bound ? op == kAtLeast || op == kAtMost : (value > bound) == (op == kAtLeast || op == kAbove);
}

inline bool holds(const PlainSpan& span, const Term& term) {
  if (term.key == "min_duration") return span.duration >= *parse_duration(term.value);
  if (term.key == "max_duration") return span.duration <= *parse_duration(term.value);
  if (term.key == "duration") return compare(span.duration, term.op, *parse_duration(term.value));
  if (!span.keys.contains(term.key)) return false;
  const std::string& value = span.keys.at(term.key);
  if (term.compares()) {
    const std::optional<double> number = parse_number<double>(value);
    return number && compare(*number, term.op, *parse_number<double>(term.value));
  }
  // No element here has a quote or a comma.
  if (term.op != Term::Operator::kContains && value.starts_with('[') && value.contains('"' + term.value + '"'))
    return true;
  return term.op == Term::Operator::kContains ? to_lower(value).contains(to_lower(term.value)) : value == term.value;
}

inline bool passes(const PlainSpan& span, const Question& query, std::string_view ignored_key = "") {
  std::map<std::string, bool> any;
  for (const Term& term : query.terms) {
    if (term.key == ignored_key) continue;
    if (term.op == Term::Operator::kEquals) any[term.key] |= holds(span, term);
    if (term.op == Term::Operator::kDiffers && holds(span, term)) return false;
    if ((term.op == Term::Operator::kContains || term.compares()) && !holds(span, term)) return false;
  }
  return query.window.contains(span.start) && std::ranges::all_of(any, [](const auto& entry) { return entry.second; });
}

inline PlainSpans matching(const PlainSpans& spans, const Question& query, std::string_view ignored_key = "") {
  PlainSpans found;
  for (const PlainSpan& span : spans) {
    if (passes(span, query, ignored_key)) found.push_back(span);
  }
  return found;
}

inline std::string describe(const ListedTrace& trace, Order order) {
  const std::string longest =
      order == Order::kSpanDuration ? fmt::format("{} {}", trace.span_id.hex(), trace.span_duration.count()) : "";
  return longest + fmt::format(" {} at {} for {}: {} spans, {} errors, {} services, root {} {} {} {}",
                               trace.trace_id.hex(), unix_nanos(trace.start), trace.duration.count(), trace.span_count,
                               trace.error_count, trace.service_count, trace.root_service, trace.root_name,
                               name_of(trace.root_status), trace.has_root);
}

inline ListedTrace summarize(const std::vector<const PlainSpan*>& spans) {
  const PlainSpan* root = std::ranges::min(spans, {}, [](const PlainSpan* span) {
    return std::tuple(static_cast<bool>(span->parent_span_id), span->start, span->span_id, span->get("service"),
                      span->get("name"), std::ranges::find(kStatusNames, span->get("status")));
  });
  ListedTrace trace{
      .trace_id = root->trace_id,
      .start = kLatest,
      .span_count = spans.size(),
      .root_service = root->get("service"),
      .root_name = root->get("name"),
      .root_status = SpanStatus(std::ranges::find(kStatusNames, root->get("status")) - kStatusNames.begin()),
      .has_root = !root->parent_span_id};
  Timestamp end = kEarliest;
  std::set<std::string> services;
  for (const PlainSpan* span : spans) {
    trace.start = std::min(trace.start, span->start);
    end = std::max(end, span->start + span->duration);
    trace.error_count += span->get("error") == "true" ? 1 : 0;
    services.insert(span->get("service"));
  }
  trace.duration = end - trace.start;
  trace.service_count = services.size();
  return trace;
}

// The whole list, without paging.
inline std::vector<std::string> plain_traces(const PlainSpans& spans, const Question& query, const PageRequest& page) {
  std::map<TraceId, std::vector<const PlainSpan*>> traces;
  for (const PlainSpan& span : spans) traces[span.trace_id].push_back(&span);
  std::map<Rank, std::string, std::greater<>> listed;
  for (const auto& [id, own] : traces) {
    std::optional<std::pair<Duration, SpanId>> longest;
    for (const PlainSpan* span : own) {
      if (passes(*span, query)) longest = std::max(longest, std::optional(std::pair(span->duration, span->span_id)));
    }
    if (!longest) continue;
    ListedTrace trace = summarize(own);
    std::tie(trace.span_duration, trace.span_id) = *longest;
    const std::array<int64_t, 3> ranks{unix_nanos(trace.start), trace.duration.count(), longest->first.count()};
    const int64_t nanos = ranks[std::to_underlying(page.order)];
    if (trace.duration >= page.min_duration) listed[{nanos, id}] = describe(trace, page.order);
  }
  std::vector<std::string> rows;
  rows.reserve(listed.size());
  for (const auto& [rank, row] : listed) rows.push_back(row);
  return rows;
}

inline ValueCounts plain_counts(const PlainSpans& spans, const std::string& key, size_t limit) {
  std::map<std::string, uint64_t> counts;
  for (const PlainSpan& span : spans) ++counts[span.get(key)];
  counts.erase("");
  ValueCounts values;
  for (const auto& [value, count] : counts) values.push_back({value, count});
  std::ranges::stable_sort(values, std::greater(), &ValueCount::count);
  values.resize(std::min(values.size(), limit));
  return values;
}

// Whether `estimate` is within 2% of the duration at the nearest rank.
inline bool is_percentile(Duration estimate, size_t percent, const PlainSpans& spans) {
  std::vector<Duration> sorted;
  for (const PlainSpan& span : spans) sorted.push_back(span.duration);
  std::ranges::sort(sorted);
  const Duration exact = sorted[(percent * sorted.size() + 99) / 100 - 1];
  return std::chrono::abs(estimate - exact) <= exact / 50;
}

}  // namespace spanfold::traces
