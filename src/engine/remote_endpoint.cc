#include "engine/remote_endpoint.h"

#include <array>
#include <exception>
#include <utility>

#include <curl/curl.h>
#include <re2/re2.h>

#include "base/text.h"

namespace spanfold::engine {
namespace {

// An error that follows a 200 is appended to the output, in a block of at most this size.
constexpr size_t kLateErrorSize = 16 * kKiB;
constexpr size_t kPieceSize = 256 * kKiB;

std::string url_with(const std::string& origin, const Settings& parameters) {
  std::string url = origin + "/?";
  for (const auto& [name, value] : parameters) {
    const std::unique_ptr<char, void (*)(void*)> encoded(
        curl_easy_escape(nullptr, value.c_str(), static_cast<int>(value.size())), curl_free);
    url += fmt::format("{}{}={}", url.ends_with('?') ? "" : "&", name, encoded.get());
  }
  return url;
}

}  // namespace

std::string sql_literal(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) {
    if (c == '\\' || c == '\'') literal += '\\';
    literal += c;
  }
  return literal + "'";
}

// One request and its reply.
class Endpoint::Exchange {
 public:
  Exchange(const Endpoint& endpoint, CURL* curl, const Request& request, const Consumer& consume)
      : origin_(endpoint.origin_), curl_(curl), request_(request), consume_(consume) {
    set(CURLOPT_URL, url_with(origin_, request.parameters).c_str());
    set(CURLOPT_USERNAME, endpoint.user_.c_str());
    set(CURLOPT_PASSWORD, endpoint.password_.c_str());
    if (!endpoint.ca_file_.empty()) set(CURLOPT_CAINFO, endpoint.ca_file_.c_str());
    set(CURLOPT_USERAGENT, "spanfold");
    set(CURLOPT_ACCEPT_ENCODING, "zstd");
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    set(CURLOPT_POSTFIELDS, request.body.empty() ? "" : request.body.data());
    add_header("Content-Type: application/octet-stream");
    request.has_rows ? prepare_for_rows() : add_header("Expect:");
    set(CURLOPT_HTTPHEADER, headers_);

    set(CURLOPT_CONNECTTIMEOUT, 10L);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout / std::chrono::milliseconds(1)));
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_NOSIGNAL, 1L);

    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_WRITEFUNCTION, &on_data);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, &on_progress);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
  }

  ~Exchange() {
    curl_easy_reset(curl_);
    curl_slist_free_all(headers_);
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  uint64_t perform() {
    const CURLcode code = curl_easy_perform(curl_);
    if (consumer_failure_) std::rethrow_exception(consumer_failure_);
    if (code == CURLE_ABORTED_BY_CALLBACK) fail(Fault::kCancelled, "the query was cancelled");
    check_for_error();
    check_transfer(code);
    if (!held_.empty()) consume_(held_);

    uint64_t rows_read = 0;
    RE2::PartialMatch(header("X-ClickHouse-Summary"), summary_pattern(), &rows_read);
    return rows_read;
  }

 private:
  static const RE2& summary_pattern() {
    static const RE2 pattern(R"re("read_rows":"(\d+)")re");
    return pattern;
  }

  void set(CURLoption option, auto value) { curl_easy_setopt(curl_, option, value); }

  void add_header(const char* line) { headers_ = curl_slist_append(headers_, line); }

  void prepare_for_rows() {
    add_header("Content-Encoding: zstd");
    add_header("Expect: 100-continue");
    add_header("X-ClickHouse-100-Continue: defer");
    set(CURLOPT_EXPECT_100_TIMEOUT_MS, static_cast<long>(2 * request_.timeout / std::chrono::milliseconds(1)));
    // When a connection that was kept dies without a reply, libcurl sends the request again by itself.
    set(CURLOPT_FRESH_CONNECT, 1L);
    set(CURLOPT_FORBID_REUSE, 1L);
  }

  long number(CURLINFO info) const {
    long value = 0;
    curl_easy_getinfo(curl_, info, &value);
    return value;
  }

  std::string_view header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(curl_, name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
  }

  void check_for_error() const {
    const long status = number(CURLINFO_RESPONSE_CODE);
    if (!header("X-ClickHouse-Exception-Code").empty()) {
      report(trim(held_));
    }
    if (status > 200) {
      fail(Fault::kUnavailable, "{} answered with status {}: is it ClickHouse's HTTP port?", origin_, status);
    }
    // The tag is random, so that no stored text can pass for an error.
    const std::string opening = fmt::format("__exception__\r\n{}\r\n", header("X-ClickHouse-Exception-Tag"));
    if (const size_t start = held_.find(opening); start != std::string::npos) {
      const std::string_view message = std::string_view(held_).substr(start + opening.size());
      report(message.substr(0, message.find('\r')));
    }
  }

  [[noreturn]] void report(std::string_view message) const {
    static const RE2 sign_in(R"(^Code: (194|516)\. [^.]*Authentication failed)");
    static const RE2 lost_node(
        R"(\((ALL_CONNECTION_TRIES_FAILED|NETWORK_ERROR|SOCKET_TIMEOUT|ATTEMPT_TO_READ_AFTER_EOF)\))");
    static const RE2 node_address(R"([(\s]([\w.-]*[a-z.][\w.-]*:\d+)\b)");
    if (RE2::PartialMatch(message, sign_in)) {
      fail(Fault::kUnavailable, "ClickHouse at {} refused the user or the password in --clickhouse", origin_);
    }
    if (std::string node; RE2::PartialMatch(message, lost_node) && RE2::PartialMatch(message, node_address, &node)) {
      fail(Fault::kUnavailable, "a shard of the cluster is down or out of reach ({}): try again when it is back", node);
    }
    throw translate_failure(message, request_.workload);
  }

  void check_transfer(CURLcode code) const {
    if (code == CURLE_OK) return;
    const char* cause = cause_.front() == '\0' ? curl_easy_strerror(code) : cause_.data();
    if (code == CURLE_PEER_FAILED_VERIFICATION) {
      throw Unreachable(
          fmt::format("can't trust ClickHouse at {} ({}): name its authority with --clickhouse-ca", origin_, cause));
    }
    if (code == CURLE_COULDNT_CONNECT || number(CURLINFO_REQUEST_SIZE) == 0) {
      throw Unreachable(fmt::format("can't reach ClickHouse at {}: {}", origin_, cause));
    }
    throw Unanswered(fmt::format("ClickHouse at {} gave no whole answer: {}", origin_, cause));
  }

  static size_t on_data(char* data, size_t /*one*/, size_t size, void* self) {
    auto& exchange = *static_cast<Exchange*>(self);
    try {
      exchange.receive({data, size});
      return size;
    } catch (...) {
      exchange.consumer_failure_ = std::current_exception();
      return CURL_WRITEFUNC_ERROR;
    }
  }

  void receive(std::string_view bytes) {
    held_ += bytes;
    if (held_.size() < kPieceSize + kLateErrorSize) return;
    check_for_error();
    const size_t safe = held_.size() - kLateErrorSize;
    consume_(std::string_view(held_).substr(0, safe));
    held_.erase(0, safe);
  }

  static int on_progress(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Exchange*>(self)->request_.cancel.stop_requested() ? 1 : 0;
  }

  const std::string& origin_;
  CURL* curl_;
  const Request& request_;
  const Consumer& consume_;
  curl_slist* headers_ = nullptr;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::string held_;  // The end of the reply so far, which may yet turn out to be an error.
  std::exception_ptr consumer_failure_;
};

Endpoint::Endpoint(std::string origin, const RemoteAddress& address, std::string ca_file)
    : origin_(std::move(origin)), user_(address.user), password_(address.password), ca_file_(std::move(ca_file)) {}

// A late error in a compressed reply is neither marked nor followed by a broken connection: it reads as output.
// So only a reply that the server finishes before it sends anything is compressed.
Output Endpoint::fetch(Request request) {
  request.parameters.insert({{"wait_end_of_query", "1"}, {"enable_http_compression", "1"}});
  Output output;
  output.rows_read = post(request, [&](std::string_view piece) { output.bytes += piece; });
  return output;
}

void Endpoint::stream(Request request, const Consumer& consume) {
  request.parameters["enable_http_compression"] = "0";
  post(request, consume);
}

uint64_t Endpoint::post(const Request& request, const Consumer& consume) {
  Handle handle = take_handle();
  const uint64_t rows_read = Exchange(*this, handle.get(), request, consume).perform();
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(handle));
  return rows_read;
}

Endpoint::Handle Endpoint::take_handle() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return {curl_easy_init(), curl_easy_cleanup};
  Handle handle = std::move(idle_.back());
  idle_.pop_back();
  return handle;
}

}  // namespace spanfold::engine
