#include "client/client.h"

#include <algorithm>

#include "base/http/transfer.h"
#include "base/json.h"
#include "base/periodic.h"
#include "base/status.h"
#include "base/text.h"

namespace spanfold::client {
namespace {

using namespace std::chrono_literals;

// From the API's error reply, or the Status of an OTLP route. Anything else is not Spanfold's.
std::optional<std::string> message_of_refusal(std::string_view body) {
  try {
    const json::value reply = parse_json(body);
    for (const char* pointer : {"/error/message", "/message"}) {
      std::error_code absent;
      const json::value* message = reply.find_pointer(pointer, absent);
      if (message && message->is_string()) return std::string(message->get_string());
    }
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

Fault fault_of_status(long status) {
  if (status == 502 || status == 504) return Fault::kUnavailable;
  const auto* found =
      std::ranges::find(kFaultStatuses, status, [](const FaultStatus& row) -> long { return row.http; });
  return found == kFaultStatuses.end() ? Fault::kInternal : found->fault;
}

void prepare(HttpTransfer& transfer, const Options& options, const Call& call) {
  transfer.set(CURLOPT_CONNECTTIMEOUT, 30L);
  transfer.set(CURLOPT_ACCEPT_ENCODING, "gzip");
  if (call.method != "GET") {
    transfer.set(CURLOPT_CUSTOMREQUEST, std::string(call.method).c_str());
    transfer.set_body(call.body);
  }
  transfer.add_header("Authorization", options.token.empty() ? "" : "Bearer " + options.token);
  transfer.add_header("X-Scope-OrgID", options.tenant);
  transfer.add_header("Content-Type", call.content_type);
}

// Returns the server's refusal, if that is its answer. Throws when there is no whole answer.
std::optional<Error> perform(HttpTransfer& transfer, const std::string& server, const HttpTransfer::Consumer& consume) {
  const auto succeeded = [&] { return transfer.status() / 100 == 2; };
  std::string refusal;
  const CURLcode code = transfer.perform([&](std::string_view piece) {
    if (succeeded()) return consume(piece);
    refusal += piece;
  });
  if (code == CURLE_COULDNT_CONNECT) {
    fail(Fault::kUnavailable, "no server answers at {}: start `spanfold serve`, or name one with --url", server);
  }
  if (code != CURLE_OK) fail(Fault::kUnavailable, "the call to {} failed: {}", server, transfer.explain(code));
  if (succeeded()) return std::nullopt;
  const std::string foreign = fmt::format("{} answered with status {}: is it Spanfold?", server, transfer.status());
  return Error(fault_of_status(transfer.status()), message_of_refusal(refusal).value_or(foreign));
}

Duration retry_after(const HttpTransfer& transfer) {
  return std::chrono::seconds(std::clamp(transfer.number(CURLINFO_RETRY_AFTER), 1L, 3600L));
}

}  // namespace

Client::Client(Options options) : options_(std::move(options)), curl_(curl_easy_init(), curl_easy_cleanup) {
  while (options_.url.ends_with('/')) options_.url.pop_back();
  if (!options_.url.contains("://")) options_.url.insert(0, "http://");
}

Client::~Client() = default;
Client::Client(Client&&) noexcept = default;

json::value Client::get(std::string path, Query query) {
  return parse_json(send({.path = std::move(path), .query = std::move(query)}));
}

json::value Client::post(std::string path, const json::value& body, Query query) {
  return parse_json(send({"POST", std::move(path), std::move(query), "application/json", to_text(body)}));
}

std::string Client::send(const Call& call) {
  std::string body;
  download(call, [&](std::string_view piece) { body += piece; });
  return body;
}

void Client::download(const Call& call, const std::function<void(std::string_view)>& consume) {
  for (Duration waited = 0s;;) {
    HttpTransfer transfer(curl_.get(), with_query(options_.url + call.path, call.query), options_.ca_file, {});
    prepare(transfer, options_, call);
    const std::optional<Error> refusal = perform(transfer, options_.url, consume);
    if (!refusal) return;
    waited += retry_after(transfer);
    if (!is_retryable(refusal->fault()) || waited > options_.retry_time) throw Error(*refusal);
    sleep_for(retry_after(transfer), {});
  }
}

std::string Client::link(std::string_view path, Query query) const {
  if (!options_.tenant.empty()) query.emplace_back("tenant", options_.tenant);
  return with_query(options_.url + std::string(path), query);
}

}  // namespace spanfold::client
