#include "alerts/explanation.h"

#include <algorithm>

#include <fmt/format.h>

#include "activity/layout/tables.h"
#include "activity/reports/dora.h"
#include "alerts/measures.h"
#include "base/http/url.h"
#include "base/text.h"
#include "errors/search/events.h"
#include "errors/stacks/stack.h"
#include "traces/search/span_list.h"

namespace spanfold::alerts {
namespace {

using namespace std::chrono_literals;

Window window_of(const Rule& rule, const Alert& alert) {
  return {alert.since - rule.window - lateness_of(rule), alert.since};
}

// The rule's filters, narrowed to the alert's group and to what it measures.
Terms terms_of(const Rule& rule, const Alert& alert) {
  Terms terms = rule.terms;
  const auto require = [&](const std::string& key, const std::string& value) {
    std::erase_if(terms, [&](const Term& term) { return term.key == key && term.op == Term::Operator::kEquals; });
    terms.push_back({.key = key, .value = value});
  };
  if (!rule.by.empty()) require(rule.by, alert.group);
  if (rule.measure == Measure::kErrors || rule.measure == Measure::kErrorRate) require("error", "true");
  return terms;
}

std::string first_line(std::string_view text) {
  constexpr size_t kLongest = 300;
  return printable(repair_utf8(errors::without_escapes(text.substr(0, std::min(text.find('\n'), kLongest)))));
}

// These give the example's service.

std::string add_span(store::Reader& reader, const Rule& rule, Alert& alert) {
  const auto order = rule.measure >= Measure::kP50 ? traces::Order::kDuration : traces::Order::kStart;
  const traces::SpanPage page = list_spans(
      reader, traces::parse_span_query(window_of(rule, alert), terms_of(rule, alert)), order, 1, std::nullopt);
  for (const traces::StoredSpan& span : page.spans.spans()) {
    alert.trace = span.sent.trace_id.hex();
    alert.detail = fmt::format("For example {} {}, {}{}{}", first_line(span.service), first_line(span.name),
                               format_duration(span.sent.duration()), span.sent.status_message.empty() ? "" : ": ",
                               first_line(span.sent.status_message));
    return std::string(span.service);
  }
  return "";
}

std::string add_event(store::Reader& reader, const Rule& rule, Alert& alert) {
  const auto search = errors::Search::plan(reader, rule.has_limit() ? window_of(rule, alert) : Window{},
                                           parse_filters(terms_of(rule, alert), errors::error_keys()));
  errors::Fingerprint group =
      rule.has_limit() ? errors::Fingerprint() : errors::Fingerprint::from_hex(alert.group).value();
  if (!group) {
    reader.select(
        sql("SELECT fingerprint FROM {} GROUP BY fingerprint ORDER BY count() DESC LIMIT 1", search.from(reader)),
        [&](errors::Fingerprint commonest) { group = commonest; });
  }
  Arena arena;
  for (const errors::StoredEvent& event :
       group ? list_events(reader, search, group, 1, arena) : std::vector<errors::StoredEvent>()) {
    const std::string_view service = first_text(event.resource, {"service.name"});
    alert.detail = fmt::format("{}: {}\nIn {} {}", first_line(event.type), first_line(event.message),
                               first_line(service), first_line(event.version));
    const std::vector<errors::Frame> frames = errors::parse_stack(event.stack).front().frames;
    if (const auto top = std::ranges::find(frames, false, &errors::Frame::library); top != frames.end())
      alert.detail += first_line(fmt::format(" at {} ({}:{})", top->function, top->file, top->line));
    if (event.trace_id && event.source != ErrorSource::kSentry) alert.trace = event.trace_id.hex();
    return std::string(service);
  }
  return "";
}

void add_deployment(store::Reader& reader, const std::string& service, Alert& alert) {
  activity::View view(reader, std::nullopt);
  activity::Page<activity::Deployment> page({alert.since - 168h, alert.since}, 1, std::nullopt);
  deployments(view, {.everything = true}, {activity::kProduction}, {service}, page);
  for (const activity::Deployment& last : page.items()) {
    alert.detail += fmt::format("\nLast deployed at {} UTC: {}", format_time(last.time).substr(0, 16),
                                first_line(last.sha.substr(0, 8)));
  }
}

}  // namespace

void summarize(const Tenant& tenant, const Rule& rule, Alert& alert) {
  std::vector<std::pair<std::string, std::string>> query;
  if (rule.has_limit()) {
    alert.summary = fmt::format("{} is {}{}, against a limit of {} {}", kMeasureNames[std::to_underlying(rule.measure)],
                                rule.describe(alert.value),
                                rule.by.empty() ? "" : fmt::format(" for {}={}", rule.by, first_line(alert.group)),
                                rule.is_below ? "at least" : "at most", rule.describe(rule.limit));
    std::ranges::transform(terms_of(rule, alert), std::back_inserter(query), &Term::to_parameter);
    query.emplace_back("from", format_time(window_of(rule, alert).from - std::max<Duration>(3 * rule.window, 15min)));
  } else {
    alert.summary = rule.on == Subject::kNewError ? "a new error group" : "a resolved error is back";
    query.emplace_back("from", "now-7d");
  }
  if (rule.on == Subject::kErrors) query.emplace_back("state", "all");
  if (tenant != Tenant()) query.emplace_back("tenant", tenant.name());
  alert.link = with_query(rule.on == Subject::kSpans ? "/"
                          : rule.has_limit()         ? "/errors"
                                                     : "/errors/" + alert.group,
                          query);
}

void add_details(store::Reader& reader, const Rule& rule, Alert& alert) {
  std::string service = (rule.on == Subject::kSpans ? add_span : add_event)(reader, rule, alert);
  for (const Term& term : terms_of(rule, alert)) {
    if (service.empty() && term.key == "service" && term.op == Term::Operator::kEquals) service = term.value;
  }
  if (!service.empty()) add_deployment(reader, service, alert);
  alert.detail = trim(alert.detail);
}

}  // namespace spanfold::alerts
