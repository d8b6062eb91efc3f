#include "errors/layout/error_batch.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "base/size.h"
#include "errors/grouping/browser.h"
#include "errors/grouping/stored_hash.h"
#include "errors/layout/error_table.h"
#include "errors/layout/heirs.h"
#include "errors/sourcemaps/mapping.h"
#include "model/attribute_json.h"
#include "model/conventions.h"

namespace spanfold::errors {
namespace {

constexpr uint64_t kMostInheritedBytes = 256 * kMiB;

// The same for any order of the attributes, which a Collector doesn't keep.
std::string digest(Attributes attributes) {
  uint64_t sum = 0;
  for (const auto& [key, value] : attributes) sum += stored_hash_of({key, value.text});
  return std::to_string(sum);
}

uint64_t id_of_report(const ErrorEvent& event, Attributes resource) {
  const uint64_t id =
      stored_hash_of({name_of(event.source), event.sender_id, event.trace_id.bytes(), event.span_id.bytes(), event.type,
                      event.message, event.stack, digest(event.attributes), digest(resource)});
  return id + event.occurrence;
}

// What the span's errors copy from it and from its resource.
uint64_t inherited_size(const Span& span, const Origin& origin) {
  const size_t exceptions = std::ranges::count_if(span.events, reports_exception);
  const size_t errors = exceptions == 0 && span.status == SpanStatus::kError ? 1 : exceptions;
  return errors == 0 ? 0 : errors * (size_of(span.attributes) + size_of(origin.resource));
}

// From what makes the span a repeat, so that the errors of a repeated span are repeats too.
uint64_t id_in_span(const Span& span, std::string_view service, size_t position) {
  return stored_hash_of({span.trace_id.bytes(), span.span_id.bytes(), service, name_of(span.kind), span.name,
                         fmt::format("{} {} {}", unix_nanos(span.start), unix_nanos(span.end), position)});
}

Aliases aliases_of(const ErrorEvent& event) {
  if (event.source == ErrorSource::kSentry && !event.sender_id.empty()) {
    const uint64_t name = stored_hash(event.sender_id);
    return {name, name, event.source};
  }
  const bool is_log = event.source == ErrorSource::kLog;
  if (!event.span_id || (!is_log && event.source != ErrorSource::kSpanEvent)) return {};
  const uint64_t name = stored_hash_of({event.trace_id.bytes(), event.span_id.bytes(), event.type, event.message});
  // A stored log stands for the span's report only if it would be in the same group.
  const uint64_t in_full = stored_hash(event.stack) ^ name;
  return {is_log ? in_full : name, is_log ? name : in_full, event.source};
}

}  // namespace

ErrorBatch::ErrorBatch(Tenant tenant, Duration retention, Tally& tally, GroupingContext context)
    : Batch(error_target(), std::move(tenant), retention), tally_(tally), context_(context) {}

void ErrorBatch::add(const ErrorEvent& event, const Origin& origin) {
  // Nobody can set the clock of a visitor's device.
  ErrorEvent timed = event;
  if (event.time > arrival() + std::chrono::days(1) || event.time == kEarliest) {
    tally_.add(Counter::kRepairedErrorTime);
    timed.time = now();
  }
  inherit(size_of(origin.resource));
  add_event(timed, id_of_report(event, origin.resource), origin.resource);
  arena_.reset();
}

bool ErrorBatch::can_hold_errors_of(const Span& span, const Origin& origin) {
  return inherited_size(span, origin) <= kMostInheritedBytes;
}

void ErrorBatch::add_errors_of(const Span& span, const Origin& origin) {
  inherit(inherited_size(span, origin));
  size_t position = 0;
  for (ErrorEvent& event : errors_of(span, arena_)) {
    if (event.time > arrival() + std::chrono::days(1)) {
      tally_.add(Counter::kRepairedErrorTime);
      event.time = span.start;
    }
    add_event(event, id_in_span(span, deployment_of(origin.resource).service, position++), origin.resource);
  }
  arena_.reset();
}

// What is sent once is copied to every error, so a small request could otherwise grow without bound.
void ErrorBatch::inherit(uint64_t bytes) {
  inherited_bytes_ += bytes;
  if (inherited_bytes_ > kMostInheritedBytes) {
    fail(Fault::kTooLarge, "with the attributes of their spans and resources, the errors come to over {}: send fewer",
         format_size(kMostInheritedBytes));
  }
}

void ErrorBatch::add_event(const ErrorEvent& sent, uint64_t id, Attributes resource) {
  const Deployment deployment = deployment_of(resource);
  ErrorEvent event = with_plain_stack(sent, arena_);
  const Mapping mapping =
      context_.maps != nullptr ? apply_maps(*context_.maps, tenant(), deployment.version, event, arena_) : Mapping();
  const Grouping grouping = group(deployment.service, event);
  const Fingerprint fingerprint = fingerprint_of(event, grouping);

  add_row({.identity = event_identity(tenant(), event.time, id), .locator = id, .time = event.time});
  fingerprint_.add(context_.heirs != nullptr ? context_.heirs->group_of(tenant(), fingerprint) : fingerprint);
  time_.add(event.time);
  arrived_.add(arrival());
  id_.add(id);
  alias_.add(aliases_.emplace_back(aliases_of(sent)).alias);
  source_.add(event.source);
  service_.add(deployment.service);
  env_.add(deployment.env);
  version_.add(deployment.version);
  type_.add(grouping.type);
  message_.add(grouping.message);
  stack_.add(event.stack);
  mapping_.add(mapping.encode());
  trace_id_.add(event.trace_id);
  span_id_.add(event.span_id);
  add_context(event.attributes, resource);
}

void ErrorBatch::add_context(Attributes attributes, Attributes resource) {
  const auto text_of = [&](std::initializer_list<std::string_view> keys) {
    const std::string_view own = first_text(attributes, keys);
    return own.empty() ? first_text(resource, keys) : own;
  };
  const std::string_view user = text_of({kUserKeys[0], kUserKeys[1]});
  const std::string_view url = text_of({"url.full", "http.url", "url.path", "http.target"});
  user_.add(user);
  user_hash_.add(user.empty() ? 0 : stored_hash(user));
  url_.add(url.substr(0, url.find_first_of("?#")));
  browser_.add(browser_family(text_of({"user_agent.original", "http.user_agent"})));

  attributes_.add(attributes);
  resource_.add(to_text(to_typed_json(resource)));
}

}  // namespace spanfold::errors
