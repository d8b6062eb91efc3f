#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "activity/reported/recorder.h"
#include "base/json.h"

// What a webhook says, in terms that GitLab's and GitHub's share. An `id` is the sender's own.
namespace spanfold::activity {

struct Delivery {
  struct Push {
    std::string identity;
  };

  // An issue or a merge request, as it is now.
  struct Item {
    bool is_merge_request = false;
    std::string id;
    std::string author_id;
    std::string state;   // One of states().
    std::string action;  // One of actions(), or empty if what happened counts as none.
    Timestamp created_at;
    Timestamp closed_at;  // Or merged.
    bool is_confidential = false;
    bool is_incident = false;
    std::string merge_sha;  // Of a merge into the default branch.
    std::optional<std::vector<std::string>> labels;
  };

  struct Deployment {
    std::string id;
    std::string environment;
    std::optional<int16_t> tier;
    std::string ref;
    std::string sha;
    bool has_succeeded = false;
  };

  std::string_view sender;
  std::string project;
  std::string actor_id;
  std::string actor;  // A username.
  Timestamp time;
  std::variant<Push, Item, Deployment> subject;
};

// Nothing for a kind of delivery that isn't stored. They throw kInvalid for a field that is missing.
std::optional<Delivery> read_gitlab_delivery(const json::value& root);
std::optional<Delivery> read_github_delivery(std::string_view event, const json::value& root);

// Commits. It is harmless when repeated, or after a later delivery.
void record(Recorder& recorder, const Delivery& delivery);

}  // namespace spanfold::activity
