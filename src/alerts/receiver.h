#pragma once

#include <array>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/time.h"

namespace spanfold::alerts {

// Where alerts go. Its address is a secret, and so appears in no message.
class Receiver {
 public:
  enum class Kind { kWebhook, kSlack, kAlertmanager };
  static constexpr auto kKindNames = std::to_array<std::string_view>({"webhook", "slack", "alertmanager"});

  struct Refusal {
    std::string reason;
    bool is_of_message = false;  // Another message may fare better.
    Duration retry_after{};
  };

  // From `NAME=KIND:URL`. Throws WrongCall.
  explicit Receiver(std::string_view setting);

  const std::string& name() const { return name_; }
  Kind kind() const { return kind_; }

  // Nothing if it took the JSON. Redirects aren't followed. Throws kCancelled.
  std::optional<Refusal> post(std::string_view body, const std::stop_token& cancel) const;

 private:
  std::string name_;
  Kind kind_;
  std::string url_;
};

using Receivers = std::map<std::string, Receiver, std::less<>>;

}  // namespace spanfold::alerts
