#include "demo/recording.h"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "demo/stack_trace.h"

namespace spanfold::demo {
namespace {

using namespace std::chrono_literals;

constexpr double kStagingShare = 0.04;
constexpr double kStallShare = 0.3;
constexpr Duration kQueueDelay = 6ms;

}  // namespace

void Recording::play(const Step& journey, Timestamp start) {
  const Uint128 high = random_.next();
  const Trace trace{{high << 64 | random_.next() | 1}, random_.chance(kStagingShare), Visit(random_)};
  play_step(trace, journey, nullptr, {}, start);
}

size_t Recording::flush(SpanSink& sink) {
  size_t count = 0;
  for (const Pod& pod : all_pods()) {
    std::vector<Span>& spans = spans_[pod.index];
    if (spans.empty()) continue;
    const auto generation_of = [&](const Span& span) { return pod.generation_at(span.start); };
    std::ranges::stable_sort(spans, {}, generation_of);
    for (std::optional<int64_t> generation; const Span& span : spans) {
      if (std::exchange(generation, generation_of(span)) != generation_of(span))
        sink.set_origin(pod.origin_in(*generation, arena_));
      sink.add(span);
    }
    count += spans.size();
    spans.clear();
  }
  arena_.reset();
  return count;
}

Recording::Outcome Recording::play_step(const Trace& trace, const Step& step, const Pod* caller, SpanId parent,
                                        Timestamp start) {
  const Pod& pod = step.service ? random_.pick(pods_of(*step.service, trace.staging)) : *caller;
  Span span{.trace_id = trace.id,
            .span_id = {random_.next() | 1},
            .parent_span_id = parent,
            .name = span_name(step, pod, !parent),
            .kind = step.kind,
            .start = start};
  const Outcome children = play_children(trace, step, pod, span);
  span.end = children.end;
  if (step.stall > 0s && pod.next_version && random_.chance(kStallShare)) span.end += random_.around(step.stall);

  if (!children.failure.empty()) {
    const std::string message =
        fmt::format("{} failed in {}: {}", step.function, name_of(pod.service), children.failure);
    record_exception(span, step, pod, wrapper_exception(pod.service), arena_.copy(message));
  } else if (random_.chance(step.failure.chance)) {
    record_exception(span, step, pod, step.failure.type, trace.visit.fill(step.failure.message, random_, arena_));
  }
  span.attributes = attributes(trace, step, span.status == SpanStatus::kError);
  spans_[pod.index].push_back(span);
  return {span.end, span.status_message};
}

// A step's own work falls before, between and after its children. The first failure that matters ends it.
Recording::Outcome Recording::play_children(const Trace& trace, const Step& step, const Pod& pod, const Span& span) {
  const Duration pause = random_.around(step.work) / (std::ssize(step.steps) + 1);
  Outcome outcome{.end = span.start};
  Timestamp start = span.start;
  for (const Step& child : step.steps) {
    if (!child.concurrent && !outcome.failure.empty()) break;
    if (!random_.chance(child.chance)) continue;
    start = child.concurrent ? start + pause / 8 : outcome.end + pause;
    if (child.kind == SpanKind::kConsumer) {
      play_step(trace, child, &pod, span.span_id, start + random_.around(kQueueDelay));
      continue;
    }
    const Outcome played = play_step(trace, child, &pod, span.span_id, start);
    outcome.end = std::max(outcome.end, played.end);
    if (!child.ignores_failure && outcome.failure.empty()) outcome.failure = played.failure;
  }
  outcome.end += pause;
  return outcome;
}

std::string_view Recording::span_name(const Step& step, const Pod& pod, bool root) {
  if (span_names_ == 0 || root) return step.name;
  const uint64_t number = random_.below(std::max<size_t>(span_names_ / kServices, 1));
  return arena_.copy(fmt::format("{} operation {}", name_of(pod.service), number));
}

Attributes Recording::attributes(const Trace& trace, const Step& step, bool failed) {
  scratch_.clear();
  for (const Field& field : step.fields) {
    const std::string_view pattern = failed && !field.text_on_failure.empty() ? field.text_on_failure : field.text;
    scratch_.push_back({field.key, {field.type, trace.visit.fill(pattern, random_, arena_)}});
  }
  return arena_.copy(Attributes(scratch_));
}

void Recording::record_exception(Span& span, const Step& step, const Pod& pod, std::string_view type,
                                 std::string_view message) {
  const std::array<Attribute, 3> details{{
      {"exception.type", Value::of_string(type)},
      {"exception.message", Value::of_string(message)},
      {"exception.stacktrace", Value::of_string(arena_.copy(stack_trace(pod.service, step.function, type, message)))},
  }};
  const SpanEvent event{span.end, "exception", arena_.copy(Attributes(details))};
  span.status = SpanStatus::kError;
  span.status_message = message;
  span.events = arena_.copy(std::span(&event, 1));
}

}  // namespace spanfold::demo
