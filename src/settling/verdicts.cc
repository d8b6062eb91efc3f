#include "settling/verdicts.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <tuple>

namespace spanfold::settling {
namespace {

using errors::Report;
using errors::Standing;

// So that a trace with very many errors takes no quadratic time.
constexpr size_t kMostCompared = 100;

std::string_view short_type(std::string_view type) { return type.substr(type.find_last_of(".:\\$") + 1); }

// A longer message that quotes it is how most code wraps an error.
bool quotes(const Report& outer, const Report& inner) {
  constexpr size_t kShortestTelling = 5;
  const std::string& message = inner.names[0].message;
  return message.size() >= kShortestTelling && outer.names[0].message.contains(message);
}

bool is_plain_log(const Report& report) {
  return report.source == ErrorSource::kLog && !report.has_stack && report.names[0].type == "Error";
}

bool repeats_or_wraps(const Report& upper, const Report& lower) {
  for (const auto& [type, message] : upper.names) {
    for (const Report::Name& name : lower.names) {
      if (message == name.message && short_type(type) == short_type(name.type)) return true;
    }
  }
  return quotes(upper, lower) || (is_plain_log(lower) && quotes(lower, upper));
}

// The calls, numbered so that those beneath each one follow it.
class Forest {
 public:
  struct Node {
    size_t first = 0;
    size_t end = 0;
    size_t depth = 0;
    bool is_rooted = true;
    std::string_view user;  // Its own, or its nearest ancestor's.
  };

  explicit Forest(std::span<const Call> calls) : nodes_(calls.size()) {
    std::vector<std::vector<size_t>> children(calls.size());
    std::vector<size_t> pending;
    for (size_t i = 0; i < calls.size(); ++i) (calls[i].parent ? children[*calls[i].parent] : pending).push_back(i);
    while (!pending.empty()) {
      const size_t i = top_down_.emplace_back(pending.back());
      pending.pop_back();
      const Node above = calls[i].parent ? nodes_[*calls[i].parent] : Node{.is_rooted = !calls[i].lacks_parent};
      nodes_[i] = {top_down_.size() - 1, top_down_.size(), above.depth + 1, above.is_rooted,
                   calls[i].user.empty() ? above.user : calls[i].user};
      pending.insert(pending.end(), children[i].begin(), children[i].end());
    }
    for (const size_t i : bottom_up()) {
      if (const auto parent = calls[i].parent) nodes_[*parent].end = std::max(nodes_[*parent].end, nodes_[i].end);
    }
  }

  const Node& operator[](size_t call) const { return nodes_[call]; }
  std::ranges::reverse_view<std::span<const size_t>> bottom_up() const {
    return std::ranges::reverse_view(std::span(top_down_));
  }

 private:
  std::vector<Node> nodes_;
  std::vector<size_t> top_down_;
};

class Judge {
 public:
  Judge(std::span<const Call> calls, std::span<const Report> reports)
      : calls_(calls), reports_(reports), forest_(calls) {
    std::multimap<SpanId, size_t> by_id;
    for (size_t i = 0; i < calls.size(); ++i) by_id.emplace(calls[i].id, i);
    for (const Report& report : reports) {
      std::optional<size_t>& place = places_.emplace_back();
      // Zipkin's client and server share an id.
      auto [call, end] = by_id.equal_range(report.span_id);
      for (size_t tried = 0; call != end && tried < kMostCompared; ++call, ++tried) {
        if (!place || calls[call->second].service == report.service) place = call->second;
      }
      result_.verdicts.push_back({.user = report.verdict.user});
    }
    counted_as_.resize(reports.size());
    std::iota(counted_as_.begin(), counted_as_.end(), 0);
  }

  Judgement run() && {
    inherit_users();
    find_duplicates();
    find_echoes_and_causes();
    return std::move(result_);
  }

 private:
  using Throw = std::vector<size_t>;  // Its reports, deepest first.

  size_t depth_of(size_t report) const { return places_[report] ? forest_[*places_[report]].depth : 0; }
  std::string_view service_of(size_t report) const {
    return places_[report] ? calls_[*places_[report]].service : reports_[report].service;
  }

  // A report without a span takes the root's.
  void inherit_users() {
    const auto root = std::ranges::find_if(calls_, [](const Call& call) { return !call.parent && !call.lacks_parent; });
    for (size_t i = 0; i < reports_.size(); ++i) {
      std::optional<size_t> call = places_[i];
      if (!reports_[i].span_id && root != calls_.end()) call = root - calls_.begin();
      result_.is_final &= call && forest_[*call].is_rooted;
      if (std::string& user = result_.verdicts[i].user; user.empty() && call) user = forest_[*call].user;
    }
  }

  // A span or a Sentry SDK reports a throw once, so a second report from it is a second throw. Code may log one throw
  // many times, but without another witness that can't be told from a retry.
  bool may_join(const Throw& reports, size_t next) const {
    const Report& report = reports_[next];
    const auto is_log = [&](size_t i) { return reports_[i].source == ErrorSource::kLog; };
    if (is_log(next) && !std::ranges::all_of(reports | std::views::take(kMostCompared), is_log)) return true;
    return std::ranges::none_of(reports | std::views::reverse | std::views::take(kMostCompared), [&](size_t i) {
      const Report& other = reports_[i];
      if (other.source != report.source) return false;
      const bool is_alike = other.names[0].type == report.names[0].type;
      return report.source == ErrorSource::kSentry || (is_alike && (!places_[next] || places_[i] == places_[next]));
    });
  }

  bool is_same_throw(const Throw& reports, size_t next) const {
    const bool is_unplaced_sentry = !places_[next] && reports_[next].source == ErrorSource::kSentry;
    const auto is_repeated = [&](size_t i) { return repeats_or_wraps(reports_[next], reports_[i]); };
    return (is_unplaced_sentry || service_of(next) == service_of(reports[0])) && may_join(reports, next) &&
           (is_repeated(reports.front()) || is_repeated(reports.back()));
  }

  void find_duplicates() {
    std::vector<size_t> order;
    for (size_t i = 0; i < reports_.size(); ++i) {
      if (!reports_[i].names.empty()) order.push_back(i);
    }
    std::ranges::sort(order, {}, [&](size_t i) {
      return std::tuple(~depth_of(i), reports_[i].source == ErrorSource::kLog, reports_[i].time, reports_[i].key);
    });
    std::multimap<size_t, Throw> throws;  // By the number of the deepest span, and last for none.
    for (const size_t next : order) {
      const Forest::Node at = places_[next] ? forest_[*places_[next]] : Forest::Node{0, calls_.size() + 1};
      Throw* latest = nullptr;
      auto candidate = throws.lower_bound(at.end);
      for (size_t tried = 0;
           candidate != throws.begin() && std::prev(candidate)->first >= at.first && tried < kMostCompared; ++tried) {
        --candidate;
        Throw& reports = candidate->second;
        if ((latest == nullptr || when(reports[0]) > when(latest->front())) && is_same_throw(reports, next))
          latest = &reports;
      }
      latest != nullptr ? latest->push_back(next)
                        : void(throws.emplace(places_[next] ? at.first : calls_.size(), Throw{next}));
    }
    for (const Throw& reports : throws | std::views::values) count_once(reports);
  }

  std::pair<Timestamp, uint64_t> when(size_t report) const { return {reports_[report].time, reports_[report].key}; }

  // The one that counts is the one that tells most, nearest to the throw.
  void count_once(const Throw& reports) {
    const size_t kept = std::ranges::max(reports, {}, [&](size_t i) {
      return std::tuple(reports_[i].has_stack, !is_plain_log(reports_[i]), depth_of(i),
                        reports_[i].source == ErrorSource::kSentry);
    });
    for (const size_t i : reports) {
      counted_as_[i] = kept;
      if (i != kept) result_.verdicts[i].standing = Standing::kDuplicate;
      if (std::string& user = result_.verdicts[kept].user; user.empty()) user = result_.verdicts[i].user;
    }
  }

  void find_echoes_and_causes() {
    std::vector<std::vector<size_t>> on_call(calls_.size());
    bool has_loose_event = false;
    for (size_t i = 0; i < reports_.size(); ++i) {
      if (places_[i]) on_call[*places_[i]].push_back(i);
      has_loose_event |= !places_[i] && reports_[i].source == ErrorSource::kSentry;
    }
    // Sentry's SDKs fail the root span for any error, but may give the event a span id that they never send.
    std::vector<bool> has_error_below(calls_.size());
    for (size_t call = 0; call < calls_.size(); ++call) has_error_below[call] = has_loose_event && !calls_[call].parent;
    std::vector<std::optional<size_t>> cause_below(calls_.size());
    const auto keep_deeper = [&](std::optional<size_t>& kept, size_t i) {
      const auto rank = [&](size_t each) { return std::tuple(depth_of(each), !is_log_alone(each), when(each)); };
      if (!kept || rank(i) > rank(*kept)) kept = i;
    };
    for (const size_t call : forest_.bottom_up()) {
      std::optional<size_t> deepest = cause_below[call];
      for (const size_t i : on_call[call]) {
        errors::Verdict& verdict = result_.verdicts[i];
        const bool is_echo =
            reports_[i].source == ErrorSource::kSpanStatus && (has_error_below[call] || on_call[call].size() > 1);
        is_echo ? void(verdict.standing = Standing::kEcho) : keep_deeper(deepest, i);
        if (verdict.standing == Standing::kDuplicate || !cause_below[call] || counted_as_[*cause_below[call]] == i)
          continue;
        verdict.caused_by = reports_[counted_as_[*cause_below[call]]].fingerprint;
        if (!is_echo) verdict.standing = Standing::kConsequence;
      }
      const auto parent = calls_[call].parent;
      if (parent && (has_error_below[call] || !on_call[call].empty())) has_error_below[*parent] = true;
      if (parent && deepest && calls_[call].failed) keep_deeper(cause_below[*parent], *deepest);
    }
  }

  bool is_log_alone(size_t report) const { return reports_[counted_as_[report]].source == ErrorSource::kLog; }

  std::span<const Call> calls_;
  std::span<const Report> reports_;
  Forest forest_;
  std::vector<std::optional<size_t>> places_;  // Each report's call.
  std::vector<size_t> counted_as_;             // Each report's own index, or that of the one that it duplicates.
  Judgement result_;
};

}  // namespace

Judgement judge(std::span<const Call> calls, std::span<const errors::Report> reports) {
  return Judge(calls, reports).run();
}

}  // namespace spanfold::settling
