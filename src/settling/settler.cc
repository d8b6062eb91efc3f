#include "settling/settler.h"

#include <algorithm>
#include <exception>
#include <ranges>
#include <set>
#include <vector>

#include "base/error.h"
#include "base/log.h"
#include "base/pieces.h"
#include "settling/verdicts.h"
#include "traces/graph/trace_tree.h"
#include "traces/layout/probe.h"
#include "traces/span_filter.h"

namespace spanfold::settling {
namespace {

using namespace std::chrono_literals;
using errors::Report;
using Reported = std::pair<Timestamp, TraceId>;

// How long a trace's missing spans are waited for.
constexpr Duration kLongestWait = 11min;
constexpr size_t kRememberedSeconds = 1'000;
// Errors of one trace that are further apart may not be compared.
constexpr Duration kReach = 2h;
constexpr size_t kTracesAtOnce = 10'000;
constexpr size_t kMostWatched = 200'000;

}  // namespace

struct Outcome {
  std::set<Tenant> judged;
  std::vector<Report> changed;
  std::set<TraceId> unfinished;  // In any tenant.

  void add(TraceId trace, std::span<const Call> calls, const std::vector<Report>& reports) {
    Judgement judgement = judge(calls, reports);
    if (!judgement.is_final) unfinished.insert(trace);
    for (size_t i = 0; i < reports.size(); ++i) {
      const Report& report = reports[i];
      if (judgement.verdicts[i] != report.verdict)
        changed.push_back({.fingerprint = report.fingerprint,
                           .key = report.key,
                           .day = report.day,
                           .time = report.time,
                           .verdict = std::move(judgement.verdicts[i])});
    }
  }
};

namespace {

std::vector<Call> calls_of(std::span<traces::ProbedSpan> spans) {
  constexpr size_t kLongestUser = 256;
  std::ranges::sort(spans, traces::precedes);
  const traces::Tree tree = build_tree(std::vector<traces::StoredSpan>(spans.begin(), spans.end()));
  std::vector<Call> calls;
  for (size_t i = 0; const traces::ProbedSpan& span : spans) {
    const auto parent = tree.parents[i++];
    const std::string_view user = span.texts[0].empty() ? span.texts[1] : span.texts[0];
    calls.push_back({span.sent.span_id, parent, !parent && span.sent.parent_span_id, span.truths[0] != 0, span.service,
                     user.size() <= kLongestUser ? user : ""});
  }
  return calls;
}

// They are in the order of their times.
void judge_traces(store::Reader& reader, std::span<const Reported> some, Outcome& outcome) {
  const Window window{std::max(kEarliest, some.front().first - kReach), some.back().first + kReach};
  std::vector<TraceId> ids;
  std::ranges::copy(some | std::views::values, std::back_inserter(ids));
  auto by_trace = errors::read_reports(reader, ids, window);
  // A lone error that has its user needs nothing of its trace.
  std::erase_if(by_trace, [](const auto& trace) {
    return trace.second.size() == 1 && !trace.second[0].verdict.user.empty() &&
           trace.second[0].verdict.standing == errors::Standing::kOrigin;
  });
  ids.clear();
  std::ranges::copy(by_trace | std::views::keys, std::back_inserter(ids));

  if (const std::vector<traces::Placement> stored = traces::locate(reader, ids); !stored.empty()) {
    const std::vector<query::Field> keys{{std::string(kUserKeys[0]), true}, {std::string(kUserKeys[1]), true}};
    const auto filter = traces::SpanFilter::plan(reader, {{std::max(kEarliest, window.from - 24h), window.to}}, keys);
    const auto text_of = [&](const query::Field& key) { return sql("ifNull({}, '')", filter.text(key).raw); };
    traces::probe_traces(reader, spans_of(stored), {{sql("error")}, {text_of(keys[0]), text_of(keys[1])}},
                         [&](std::span<traces::ProbedSpan> spans) {
                           const auto trace = by_trace.extract(spans[0].sent.trace_id);
                           outcome.add(trace.key(), calls_of(spans), trace.mapped());
                         });
  }
  for (const auto& [trace, reports] : by_trace) outcome.add(trace, {}, reports);
}

}  // namespace

void Settler::run(const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point began = Clock::now();
  if (began < rests_until_) return;
  const Timestamp asked_at = now();
  errors::Arrivals arrivals =
      errors::count_arrivals(store_, since_, since_ == kEarliest ? kRememberedSeconds : INT32_MAX, stop);
  for (const Tenant& tenant : watches_ | std::views::keys) arrivals.try_emplace(tenant);

  // One tenant's failure holds up no other, and its work stays due.
  std::exception_ptr failure;
  Outcome outcome;
  for (const auto& [tenant, seconds] : arrivals) {
    try {
      store::Reader reader(store_, tenant, {.cancel = stop, .workload = engine::Workload::kMaintenance});
      watch_new(reader, seconds, began);
      judge_due(reader, began, outcome);
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (!outcome.changed.empty()) errors::store_verdicts(store_, outcome.changed, stop);
  postpone_due(began, outcome);
  rests_until_ = Clock::now() + std::min<Duration>(10 * (Clock::now() - began), 8s);
  if (failure) std::rethrow_exception(failure);
  since_ = align_down(asked_at, 1s) - 5min;  // Longer than any commit takes.
}

void Settler::watch_new(store::Reader& reader, const std::map<int64_t, uint64_t>& arrivals, Clock::time_point time) {
  Watches& watches = watches_[reader.tenant()];
  std::map<int64_t, uint64_t>& seen = seen_[reader.tenant()];
  std::vector<int64_t> seconds;
  for (const auto& [second, count] : arrivals) {
    if (seen[second] != count) seconds.push_back(second);
  }
  if (!seconds.empty()) {
    for (const auto& [trace, at] : errors::traces_reported_in(reader, seconds))
      watches[trace] = {at, time, time + kLongestWait};
  }
  seen = arrivals;
}

void Settler::judge_due(store::Reader& reader, Clock::time_point time, Outcome& outcome) const {
  std::vector<Reported> due;
  for (const auto& [trace, watch] : watches_.at(reader.tenant())) {
    if (watch.due <= time) due.emplace_back(watch.time, trace);
  }
  std::ranges::sort(due);
  for (const auto some : pieces_of(due, kTracesAtOnce)) {
    try {
      judge_traces(reader, some, outcome);
    } catch (const Error& error) {
      if (error.fault() != Fault::kTooCostly) throw;
      log::error("some errors of {} stay as they were reported: {}", reader.tenant().name(), error.what());
    }
  }
  outcome.judged.insert(reader.tenant());
}

// Most missing spans come within seconds. Checks fall on shared moments, since a statement costs more than a trace.
void Settler::postpone_due(Clock::time_point time, const Outcome& outcome) {
  for (const Tenant& tenant : outcome.judged) {
    Watches& watches = watches_.at(tenant);
    std::erase_if(watches, [&](const auto& entry) {
      const auto& [trace, watch] = entry;
      return watch.due <= time &&
             (!outcome.unfinished.contains(trace) || watch.until < time || watches.size() > kMostWatched);
    });
    for (Watch& watch : watches | std::views::values) {
      const Duration interval = watch.until - time > kLongestWait - 20s ? 2s : 10s;
      if (watch.due <= time) watch.due = time + interval - time.time_since_epoch() % interval;
    }
    if (watches.empty()) watches_.erase(tenant);
  }
}

}  // namespace spanfold::settling
