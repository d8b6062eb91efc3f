#include "alerts/notifier.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/http/url.h"
#include "base/log.h"
#include "base/periodic.h"
#include "base/pieces.h"
#include "store/tables.h"

namespace spanfold::alerts {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostAtOnce = 2'000;
constexpr int kFailuresOfTrouble = 3;
constexpr Duration kLongestPause = 30s;

}  // namespace

void Notifier::run(const std::stop_token& stop) {
  if (Clock::now() < next_attempt_) return;
  const std::vector<Tenant> tenants = tenants_with_queue(store_, receiver_.name());
  Outcome refusal;
  for (size_t i = 0; i < tenants.size() && (!refusal || refusal->is_of_message); ++i) {
    if (i > 0 && receiver_.kind() == Receiver::Kind::kSlack) sleep_for(1s, stop);
    if (const Outcome own = send_queue(tenants[i], stop)) refusal = own;
  }
  if (receiver_.kind() == Receiver::Kind::kAlertmanager && (!refusal || refusal->is_of_message) &&
      Clock::now() >= next_reminder_) {
    if (const Outcome own = remind(stop)) refusal = own;
  }
  note(refusal);
}

Notifier::Outcome Notifier::send_queue(const Tenant& tenant, const std::stop_token& stop) {
  store::Reader reader(store_, tenant, {.cancel = stop});
  const std::vector<Notification> queue = read_queue(reader, receiver_.name(), kMostAtOnce);
  // A lease is only checked between runs, so a run is short.
  const Clock::time_point deadline = Clock::now() + 2s;
  std::set<std::pair<std::string, std::string>> held_up;
  Changes taken;
  Outcome refusal;
  size_t& size = message_sizes_.try_emplace(tenant, most_in_message(receiver_.kind())).first->second;
  for (const auto message : pieces_of(queue, size)) {
    const std::pair alert(message[0].alert.rule, message[0].alert.group);
    if (held_up.contains(alert)) continue;
    if (const Outcome own = post(tenant, message, stop)) {
      refusal = own;
      held_up.insert(alert);
      if (own->is_of_message && message.size() > 1) {
        size = message.size() / 2;
        break;
      }
    } else {
      for (const Notification& notification : message) taken.dequeue(notification);
    }
    if ((refusal && !refusal->is_of_message) || (!taken.empty() && Clock::now() > deadline) || stop.stop_requested())
      break;
  }
  taken.commit(store_, tenant);
  if (!refusal) message_sizes_.erase(tenant);
  return refusal;
}

Notifier::Outcome Notifier::remind(const std::stop_token& stop) {
  for (const Tenant& tenant : tenants_in(store_, store::kAlerts)) {
    store::Reader reader(store_, tenant, {.cancel = stop});
    std::vector<Notification> firing;
    for (const auto& [rule, open] : read_evaluation_state(reader).open) {
      for (const auto& [group, alert] : open) {
        if (alert.notified_receiver == receiver_.name()) firing.push_back({"", alert});
      }
    }
    for (const auto message : pieces_of(firing, most_in_message(receiver_.kind()))) {
      if (Outcome refusal = post(tenant, message, stop)) return refusal;
    }
  }
  next_reminder_ = Clock::now() + reminder_interval();
  return std::nullopt;
}

void Notifier::note(const Outcome& outcome) {
  failures_ = outcome ? failures_ + 1 : 0;
  if (outcome)
    next_attempt_ =
        Clock::now() +
        std::max(outcome->retry_after, std::min<Duration>(500ms * (1 << std::min(failures_ - 1, 10)), kLongestPause));
  if (outcome && failures_ < kFailuresOfTrouble) return;
  const std::string trouble = outcome ? outcome->reason : "";
  if (!stored_trouble_) {
    const std::vector<Trouble> all = read_troubles(store_);
    const auto own = std::ranges::find(all, receiver_.name(), &Trouble::receiver);
    stored_trouble_ = own == all.end() ? "" : own->reason;
  }
  if (trouble == stored_trouble_) return;
  if (outcome) log::error("the receiver {} takes no alerts, which wait for it: {}", receiver_.name(), trouble);
  Changes changes;
  changes.set_receiver_trouble(receiver_.name(), trouble);
  changes.commit(store_, Tenant());
  stored_trouble_ = trouble;
}

std::optional<std::string> Notifier::send_test(const Tenant& tenant, const std::stop_token& stop) const {
  const Alert alert{.rule = "test",
                    .state = State::kFiring,
                    .since = now(),
                    .fired_at = now(),
                    .summary = "this is a test, and nothing is wrong",
                    .link = "/alerts?tenant=" + percent_encode(tenant.name())};
  const Outcome refusal = post(tenant, std::array{Notification{format_time(alert.since), alert}}, stop);
  return refusal ? std::optional(refusal->reason) : std::nullopt;
}

Notifier::Outcome Notifier::post(const Tenant& tenant, std::span<const Notification> notifications,
                                 const std::stop_token& stop) const {
  const Sender sender{tenant, base_url_, std::max<Duration>(4 * reminder_interval(), 2min)};
  return receiver_.post(write_message(receiver_.kind(), sender, notifications), stop);
}

}  // namespace spanfold::alerts
