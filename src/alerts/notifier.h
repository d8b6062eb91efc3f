#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "alerts/messages.h"

namespace spanfold::alerts {

// Sends one receiver's notifications until it takes them, in order for each alert. Give each its own thread, so that a
// dead receiver delays no other. One server uses it at a time.
class Notifier {
 public:
  // `interval` is that of the evaluations.
  Notifier(store::Store& store, const Receiver& receiver, std::string base_url, Duration interval)
      : store_(store), receiver_(receiver), base_url_(std::move(base_url)), interval_(interval) {}

  // Call it about once a second, which is as often as Slack takes a message. It backs off by itself.
  void run(const std::stop_token& stop);

  // Sends a made-up alert at once. Gives the reason if that isn't taken.
  std::optional<std::string> send_test(const Tenant& tenant, const std::stop_token& stop) const;

 private:
  using Clock = std::chrono::steady_clock;
  using Outcome = std::optional<Receiver::Refusal>;

  Outcome post(const Tenant& tenant, std::span<const Notification> notifications, const std::stop_token& stop) const;
  Outcome send_queue(const Tenant& tenant, const std::stop_token& stop);
  Outcome remind(const std::stop_token& stop);
  void note(const Outcome& outcome);
  Duration reminder_interval() const { return std::min<Duration>(interval_, std::chrono::minutes(1)); }

  store::Store& store_;
  const Receiver& receiver_;
  const std::string base_url_;
  const Duration interval_;

  int failures_ = 0;                           // In a row.
  std::optional<std::string> stored_trouble_;  // Unknown at first.
  std::map<Tenant, size_t> message_sizes_;     // Halved at each refused message, until only its cause is held up.
  Clock::time_point next_attempt_;
  Clock::time_point next_reminder_;
};

}  // namespace spanfold::alerts
