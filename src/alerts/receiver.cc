#include "alerts/receiver.h"

#include <algorithm>
#include <memory>

#include <re2/re2.h>

#include "base/error.h"
#include "base/http/transfer.h"
#include "base/text.h"

namespace spanfold::alerts {

Receiver::Receiver(std::string_view setting) {
  static const RE2 kSetting(R"(([\w.-]{1,100})=(\w+):(https?://[^\s/?#]+)(\S*))");
  std::string kind;
  std::string path;
  const bool is_whole = RE2::FullMatch(setting, kSetting, &name_, &kind, &url_, &path);
  const auto* known = std::ranges::find(kKindNames, kind);
  if (!is_whole || known == kKindNames.end())
    throw WrongCall(
        "give each --receiver as NAME=KIND:URL, with the kind webhook, slack or alertmanager and an http or https URL");
  kind_ = static_cast<Kind>(known - kKindNames.begin());
  if (kind_ == Kind::kAlertmanager && !path.contains("/api/v"))
    path = path.substr(0, path.find_last_not_of('/') + 1) + "/api/v2/alerts";
  url_ += path;
}

std::optional<Receiver::Refusal> Receiver::post(std::string_view body, const std::stop_token& cancel) const {
  constexpr long kTimeoutSeconds = 10;
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  HttpTransfer transfer(curl.get(), url_, "", cancel);
  transfer.set(CURLOPT_TIMEOUT, kTimeoutSeconds);
  transfer.add_header("Content-Type", "application/json");
  transfer.add_header("Expect", "");
  transfer.set_body(body);
  // The library's longer explanation, and the reply's body, may hold the address.
  if (const CURLcode code = transfer.perform([](std::string_view) {}); code != CURLE_OK)
    return Refusal{curl_easy_strerror(code)};
  const long status = transfer.status();
  if (status / 100 == 2) return std::nullopt;
  return Refusal{
      fmt::format("it answered {}", status), status == 400 || status == 413 || status == 422,
      std::chrono::seconds(std::min(parse_number<uint32_t>(transfer.header("Retry-After")).value_or(0), 3'600U))};
}

}  // namespace spanfold::alerts
