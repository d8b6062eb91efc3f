#pragma once

#include <span>
#include <string>

#include "alerts/ledger.h"
#include "alerts/receiver.h"

namespace spanfold::alerts {

// What a message needs besides its alerts.
struct Sender {
  Tenant tenant;
  std::string base_url;
  Duration valid_for{};  // Alertmanager ends an alert that it isn't told of again within this.
};

// How many notifications one message of this kind holds.
size_t most_in_message(Receiver::Kind kind);

// The JSON to post.
std::string write_message(Receiver::Kind kind, const Sender& sender, std::span<const Notification> notifications);

}  // namespace spanfold::alerts
