#include "client/client.h"

#include <exception>

#include <curl/curl.h>

#include "base/periodic.h"
#include "base/status.h"
#include "base/text.h"

namespace spanfold::client {
namespace {

using namespace std::chrono_literals;

std::string with_query(std::string url, const Query& query) {
  char separator = '?';
  for (const auto& [name, value] : query) {
    url += fmt::format("{}{}={}", std::exchange(separator, '&'), percent_encode(name), percent_encode(value));
  }
  return url;
}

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

}  // namespace

std::string percent_encode(std::string_view text) {
  if (text.empty()) return {};
  const std::unique_ptr<char, void (*)(void*)> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  return encoded.get();
}

// One try at a call.
class Client::Transfer {
 public:
  Transfer(Client& client, const Call& call, const std::function<void(std::string_view)>& consume)
      : options_(client.options_), curl_(client.curl_.get()), consume_(consume) {
    curl_easy_reset(curl_);
    set(CURLOPT_URL, with_query(options_.url + call.path, call.query).c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 30L);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_ACCEPT_ENCODING, "gzip");
    set(CURLOPT_USERAGENT, "spanfold/" SPANFOLD_VERSION);
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_WRITEFUNCTION, &on_data);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, &on_progress);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    if (!options_.ca_file.empty()) set(CURLOPT_CAINFO, options_.ca_file.c_str());
    if (call.method != "GET") {
      set(CURLOPT_CUSTOMREQUEST, std::string(call.method).c_str());
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call.body.size()));
      set(CURLOPT_POSTFIELDS, call.body.empty() ? "" : call.body.data());
    }
    add_header("Authorization", options_.token.empty() ? "" : "Bearer " + options_.token);
    add_header("X-Scope-OrgID", options_.tenant);
    add_header("Content-Type", call.content_type);
    add_header("Content-Encoding", call.content_encoding);
    set(CURLOPT_HTTPHEADER, headers_);
  }

  ~Transfer() {
    curl_easy_reset(curl_);
    curl_slist_free_all(headers_);
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  // Returns the server's refusal, if that is its answer. Throws when there is no whole answer.
  std::optional<Error> perform() {
    const CURLcode code = curl_easy_perform(curl_);
    if (consumer_failure_) std::rethrow_exception(consumer_failure_);
    if (code == CURLE_ABORTED_BY_CALLBACK) fail(Fault::kCancelled, "the call was cancelled");
    if (code == CURLE_COULDNT_CONNECT) {
      fail(Fault::kUnavailable, "no server answers at {}: start `spanfold serve`, or name one with --url",
           options_.url);
    }
    if (code != CURLE_OK) {
      fail(Fault::kUnavailable, "the call to {} failed: {}", options_.url,
           cause_.front() == '\0' ? curl_easy_strerror(code) : cause_.data());
    }
    if (succeeded()) return std::nullopt;
    const std::string foreign = fmt::format("{} answered with status {}: is it Spanfold?", options_.url, status());
    return Error(fault_of_status(status()), message_of_refusal(refusal_).value_or(foreign));
  }

  Duration retry_after() const {
    curl_off_t seconds = 0;
    curl_easy_getinfo(curl_, CURLINFO_RETRY_AFTER, &seconds);
    return std::chrono::seconds(std::clamp<curl_off_t>(seconds, 1, 3600));
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(curl_, option, value); }

  // libcurl leaves out a header without a value.
  void add_header(std::string_view name, std::string_view value) {
    headers_ = curl_slist_append(headers_, fmt::format("{}: {}", name, printable(value)).c_str());
  }

  long status() const {
    long status = 0;
    curl_easy_getinfo(curl_, CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  bool succeeded() const { return status() / 100 == 2; }

  static size_t on_data(char* data, size_t /*one*/, size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    try {
      if (transfer.succeeded()) {
        transfer.consume_({data, size});
      } else {
        transfer.refusal_.append(data, size);
      }
      return size;
    } catch (...) {
      transfer.consumer_failure_ = std::current_exception();
      return CURL_WRITEFUNC_ERROR;
    }
  }

  static int on_progress(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(self)->options_.cancel.stop_requested() ? 1 : 0;
  }

  const Options& options_;
  CURL* curl_;
  const std::function<void(std::string_view)>& consume_;
  curl_slist* headers_ = nullptr;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::string refusal_;
  std::exception_ptr consumer_failure_;
};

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
    Transfer transfer(*this, call, consume);
    const std::optional<Error> refusal = transfer.perform();
    if (!refusal) return;
    waited += transfer.retry_after();
    if (!is_passing(refusal->fault()) || waited > options_.patience) throw Error(*refusal);
    if (!sleep_for(transfer.retry_after(), options_.cancel)) fail(Fault::kCancelled, "the call was cancelled");
  }
}

std::string Client::link(std::string_view path, Query query) const {
  if (!options_.tenant.empty()) query.emplace_back("tenant", options_.tenant);
  return with_query(options_.url + std::string(path), query);
}

}  // namespace spanfold::client
