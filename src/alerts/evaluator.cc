#include "alerts/evaluator.h"

#include <algorithm>
#include <exception>
#include <set>

#include "alerts/explanation.h"
#include "alerts/rule_book.h"
#include "base/log.h"
#include "store/tables.h"

namespace spanfold::alerts {
namespace {

using namespace std::chrono_literals;
using OpenAlerts = std::map<std::string, Alert>;

constexpr size_t kMostOpenOfLimit = 1'000;
// In one evaluation of one rule. Each takes a few statements.
constexpr size_t kMostDetailed = 100;
// An error is news for this long before the last look, which covers its commit and its settling.
constexpr Duration kOverlap = 2min;

void end_alert(Alert alert, Timestamp time, Changes& changes) {
  if (alert.state == State::kPending) return changes.drop(alert);
  alert.state = State::kResolved;
  alert.since = time;
  changes.put(alert);
  if (!alert.notified_receiver.empty()) changes.enqueue(alert);
}

// One rule's step from its open alerts to those that its findings call for.
class Step {
 public:
  Step(store::Reader& reader, const Rule& rule, Timestamp time, Changes& changes)
      : reader_(reader), rule_(rule), time_(time), changes_(changes) {}

  void take(const OpenAlerts& open, const Findings& findings) {
    for (auto [group, alert] : open) {
      if (findings.holding.contains(group)) continue;
      if (findings.others.contains(group) || (rule_.has_limit() && rule_.counts())) {
        const std::string link = alert.link;
        alert.value = findings.others.contains(group) ? findings.others.at(group) : 0;
        summarize(reader_.tenant(), rule_, alert);
        alert.link = link;
      }
      end_alert(alert, time_, changes_);
    }
    size_t count = open.size();
    for (const auto& [group, value] : findings.holding) {
      if (open.contains(group)) {
        advance(open.at(group), value, /*is_new=*/false);
      } else if (!rule_.has_limit() || ++count <= kMostOpenOfLimit) {
        advance({.rule = rule_.name, .group = group, .since = time_}, value, /*is_new=*/true);
      }
    }
    if (count > kMostOpenOfLimit && rule_.has_limit())
      fail(Fault::kTooCostly, "it holds for over {} values of {}, and the others are left out", kMostOpenOfLimit,
           rule_.by);
  }

 private:
  void advance(Alert alert, double value, bool is_new) {
    const bool fires = alert.state == State::kPending && time_ - alert.since >= rule_.lasting;
    // One that fired while its rule was muted is sent once the mute ends, and a rule's new receiver is told too.
    const bool tells = (fires || alert.state == State::kFiring) && alert.notified_receiver != rule_.receiver &&
                       !rule_.receiver.empty() && time_ >= rule_.muted_until;
    if (!is_new && !fires && !tells && alert.value == value) return;
    if (fires) {
      alert.state = State::kFiring;
      alert.since = alert.fired_at = time_;
    }
    alert.value = value;
    alert.labels = rule_.labels;
    summarize(reader_.tenant(), rule_, alert);
    if (fires && ++detailed_ <= kMostDetailed) try_adding_details(alert);
    if (tells) {
      alert.notified_receiver = rule_.receiver;
      changes_.enqueue(alert);
    }
    changes_.put(alert);
  }

  // An alert without them is better than none.
  void try_adding_details(Alert& alert) {
    try {
      add_details(reader_, rule_, alert);
    } catch (const Error& error) {
      if (error.fault() == Fault::kCancelled) throw;
      log::error("the alert {} has no example: {}", rule_.name, error.what());
    }
  }

  store::Reader& reader_;
  const Rule& rule_;
  Timestamp time_;
  Changes& changes_;
  size_t detailed_ = 0;
};

}  // namespace

void Evaluator::run(const std::stop_token& stop) {
  std::set<Tenant> tenants;
  for (const store::Table* table : {&store::kAlertRules, &store::kAlerts})
    std::ranges::copy(tenants_in(store_, *table), std::inserter(tenants, tenants.end()));
  std::exception_ptr failure;
  for (const Tenant& tenant : tenants) {
    try {
      evaluate(tenant, stop);
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void Evaluator::evaluate(const Tenant& tenant, const std::stop_token& stop) {
  const Timestamp began = now();
  store::Reader book(store_, tenant, {.cancel = stop});
  const std::vector<Rule> rules = rules_of(book);
  EvaluationState state = read_evaluation_state(book);
  std::map<std::string, SeenGroups> seen;
  Changes changes;
  bool has_news_rule = false;
  bool has_missed_news = false;

  for (const Rule& rule : rules) {
    const OpenAlerts open = std::exchange(state.open[rule.name], {});
    SeenGroups& groups = seen[rule.name] = seen_[tenant][rule.name];
    std::string trouble;
    try {
      store::Reader reader(store_, tenant, {.cancel = stop});
      const Timestamp time = now();
      const Findings findings = rule.has_limit()
                                    ? evaluate_limit_rule(reader, rule, time, groups)
                                    : evaluate_group_rule(reader, rule, open, state.looked_at - kOverlap, heirs_);
      Step(reader, rule, time, changes).take(open, findings);
      check_receiver(rule, receivers_);
    } catch (const Error& error) {
      if (error.fault() == Fault::kCancelled) throw;
      trouble = error.what();
      has_missed_news |= !rule.has_limit() && error.fault() != Fault::kInvalid;
    }
    has_news_rule |= !rule.has_limit();
    if (std::exchange(state.troubles[rule.name], "") != trouble) changes.set_rule_trouble(rule.name, trouble);
  }

  // What is left is of rules that have gone.
  for (const auto& [rule, open] : state.open) {
    for (const auto& [group, alert] : open) end_alert(alert, began, changes);
  }
  for (const auto& [rule, trouble] : state.troubles) {
    if (!trouble.empty()) changes.set_rule_trouble(rule, "");
  }
  if (has_news_rule && !has_missed_news && (!changes.empty() || began - state.looked_at > kOverlap))
    changes.set_looked_at(began);
  changes.commit(store_, tenant);
  seen_[tenant] = std::move(seen);
}

}  // namespace spanfold::alerts
