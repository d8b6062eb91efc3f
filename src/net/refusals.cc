#include "net/refusals.h"

#include <algorithm>
#include <utility>

namespace spanfold::net {
namespace {

constexpr size_t kMostRefusals = 100;
constexpr size_t kMostOfAKind = 10;  // So that one sender whose reasons vary can't push out all others.

}  // namespace

std::string_view Refusal::fix() const {
  switch (status) {
    case 400:
      return "Correct what the sender sends, or the port that it sends to. Sending the same again won't help.";
    case 401:
      return "Give the sender a token from `spanfold token create --scope ingest`.";
    case 403:
      return "Allow the page's origin with --cors-origin or the host with --allow-host, or use the tenant's own ingest "
             "token.";
    case 404:
    case 405:
      return "POST spans to /v1/traces and logs to /v1/logs. Metrics aren't stored: set OTEL_METRICS_EXPORTER=none.";
    case 413:
      return "Lower the sender's batch size.";
    case 415:
      return "Send spans and logs as OTLP, in protobuf or JSON. Metrics aren't stored: set OTEL_METRICS_EXPORTER=none.";
    case 429:
      return "Senders try again by themselves. If it lasts, send less, or raise --ingest-limit or --max-memory.";
    default:
      return "Senders try again for a while. See the server's log for what the store needs.";
  }
}

void Refusals::add(Refusal refusal) {
  const auto is_of_its_kind = [&](const Refusal& other) {
    return other.tenant == refusal.tenant && other.status == refusal.status;
  };
  const auto is_equal = [&](const Refusal& other) {
    return is_of_its_kind(other) && other.route == refusal.route && other.reason == refusal.reason;
  };
  const std::lock_guard lock(mutex_);
  if (const auto equal = std::ranges::find_if(newest_first_, is_equal); equal != newest_first_.end()) {
    refusal.count += equal->count;
    newest_first_.erase(equal);
  } else if (std::cmp_equal(std::ranges::count_if(newest_first_, is_of_its_kind), kMostOfAKind)) {
    newest_first_.erase(std::find_if(newest_first_.rbegin(), newest_first_.rend(), is_of_its_kind).base() - 1);
  }
  newest_first_.push_front(std::move(refusal));
  if (newest_first_.size() > kMostRefusals) newest_first_.pop_back();
}

std::vector<Refusal> Refusals::newest_first() const {
  const std::lock_guard lock(mutex_);
  return {newest_first_.begin(), newest_first_.end()};
}

}  // namespace spanfold::net
