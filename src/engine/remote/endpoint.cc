#include "engine/remote/endpoint.h"

#include <utility>

#include <re2/re2.h>

#include "base/http/transfer.h"
#include "base/http/url.h"
#include "base/text.h"
#include "engine/failure.h"

namespace spanfold::engine {
namespace {

// An error that follows a 200 is appended to the output, in a block of at most this size.
constexpr size_t kLateErrorSize = 16 * kKiB;
constexpr size_t kPieceSize = 256 * kKiB;

// After this much silence, and as often from then on, the server is asked whether it still runs the statement.
constexpr std::chrono::seconds kSilenceBeforeAsking(2);
// For the answer to that, and for the reply of a statement that the server no longer runs.
constexpr Duration kStallTimeout = std::chrono::seconds(8);
constexpr std::chrono::seconds kRecoveryTimeout(2);

}  // namespace

std::string sql_literal(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) {
    if (c == '\\' || c == '\'') literal += '\\';
    literal += c;
  }
  return literal + "'";
}

// One request, and the telling of its output from its errors.
class Endpoint::Exchange {
 public:
  Exchange(Endpoint& endpoint, CURL* curl, const Request& request, const Consumer& consume)
      : endpoint_(endpoint),
        origin_(endpoint.origin_),
        request_(request),
        consume_(consume),
        transfer_(curl, with_query(origin_ + "/", request.parameters), endpoint.ca_file_, request.cancel) {
    transfer_.set(CURLOPT_USERNAME, endpoint.user_.c_str());
    transfer_.set(CURLOPT_PASSWORD, endpoint.password_.c_str());
    transfer_.set(CURLOPT_ACCEPT_ENCODING, "zstd");
    transfer_.set(CURLOPT_CONNECTTIMEOUT, 10L);
    transfer_.set(CURLOPT_TIMEOUT_MS, timeout_ms());
    transfer_.set_body(request.body);
    if (request.parameters.contains("query_id")) transfer_.set_watch([this](Duration silence) { watch(silence); });
    transfer_.add_header("Content-Type", "application/octet-stream");
    request.has_rows ? prepare_for_rows() : transfer_.add_header("Expect", "");
  }

  uint64_t perform() {
    const CURLcode code = transfer_.perform([this](std::string_view bytes) { receive(bytes); });
    check_for_error();
    check_transfer(code);
    if (!held_.empty()) consume_(held_);

    static const RE2 summary(R"re("read_rows":"(\d+)")re");
    uint64_t rows_read = 0;
    RE2::PartialMatch(transfer_.header("X-ClickHouse-Summary"), summary, &rows_read);
    return rows_read;
  }

 private:
  using Clock = std::chrono::steady_clock;

  long timeout_ms() const { return request_.timeout / std::chrono::milliseconds(1); }

  void watch(Duration silence) {
    const Clock::time_point time = Clock::now();
    if (std::min(silence, time - last_asked_) < kSilenceBeforeAsking) return;
    const Duration left = request_.timeout == Duration::zero() ? kStallTimeout : began_ + request_.timeout - time;
    if (left < kSilenceBeforeAsking) return;
    if (endpoint_.is_running(request_, std::min(left, kStallTimeout))) last_seen_running_ = Clock::now();
    last_asked_ = Clock::now();
    if (std::min(silence, time - last_seen_running_) > kStallTimeout) {
      throw Unanswered(fmt::format("ClickHouse at {} gave no whole answer: the statement got lost", origin_));
    }
  }

  void prepare_for_rows() {
    transfer_.add_header("Content-Encoding", "zstd");
    transfer_.add_header("Expect", "100-continue");
    transfer_.add_header("X-ClickHouse-100-Continue", "defer");
    transfer_.set(CURLOPT_EXPECT_100_TIMEOUT_MS, 2 * timeout_ms());
    // When a connection that was kept dies without a reply, libcurl sends the request again by itself.
    transfer_.set(CURLOPT_FRESH_CONNECT, 1L);
    transfer_.set(CURLOPT_FORBID_REUSE, 1L);
  }

  void check_for_error() const {
    if (!transfer_.header("X-ClickHouse-Exception-Code").empty()) report(trim(held_));
    if (const long status = transfer_.status(); status > 200) {
      fail(Fault::kUnavailable, "{} answered with status {}: is it ClickHouse's HTTP port?", origin_, status);
    }
    // The tag is random, so that no stored text can pass for an error.
    const std::string opening = fmt::format("__exception__\r\n{}\r\n", transfer_.header("X-ClickHouse-Exception-Tag"));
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
      fail(Fault::kInternal, "ClickHouse at {} refused the user or the password in --clickhouse", origin_);
    }
    if (std::string node; RE2::PartialMatch(message, lost_node) && RE2::PartialMatch(message, node_address, &node)) {
      fail(Fault::kUnavailable, "a shard of the cluster is down or out of reach ({}): try again when it is back", node);
    }
    throw_failure(message, request_.workload);
  }

  void check_transfer(CURLcode code) const {
    if (code == CURLE_OK) return;
    if (code == CURLE_OPERATION_TIMEDOUT) endpoint_.stalled_ = true;
    const std::string_view cause = transfer_.explain(code);
    if (code == CURLE_PEER_FAILED_VERIFICATION) {
      throw Unreachable(
          fmt::format("can't trust ClickHouse at {} ({}): name its authority with --clickhouse-ca", origin_, cause));
    }
    if (code == CURLE_COULDNT_CONNECT || transfer_.number(CURLINFO_REQUEST_SIZE) == 0) {
      throw Unreachable(fmt::format("can't reach ClickHouse at {}: {}", origin_, cause));
    }
    throw Unanswered(fmt::format("ClickHouse at {} gave no whole answer: {}", origin_, cause));
  }

  void receive(std::string_view bytes) {
    held_ += bytes;
    if (held_.size() < kPieceSize + kLateErrorSize) return;
    check_for_error();
    const size_t safe = held_.size() - kLateErrorSize;
    consume_(std::string_view(held_).substr(0, safe));
    held_.erase(0, safe);
  }

  Endpoint& endpoint_;
  const std::string& origin_;
  const Request& request_;
  const Consumer& consume_;
  HttpTransfer transfer_;
  const Clock::time_point began_ = Clock::now();
  Clock::time_point last_asked_ = began_;
  Clock::time_point last_seen_running_ = began_;
  std::string held_;  // The end of the reply so far, which may yet turn out to be an error.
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
  if (stalled_) {
    try {
      send({.body = "SELECT 1", .timeout = kRecoveryTimeout, .cancel = request.cancel}, [](std::string_view) {});
    } catch (const Unanswered&) {
      throw Unreachable(fmt::format("ClickHouse at {} has stopped answering", origin_));
    }
    stalled_ = false;
  }
  return send(request, consume);
}

bool Endpoint::is_running(const Request& request, Duration timeout) {
  std::string count;
  try {
    send({.parameters = {{"param_id", request.parameters.at("query_id")}},
          .body = "SELECT count() FROM system.processes WHERE query_id = {id:String}",
          .timeout = timeout,
          .cancel = request.cancel},
         [&](std::string_view piece) { count += piece; });
  } catch (const Unanswered&) {
    throw Unanswered(fmt::format("ClickHouse at {} has stopped answering", origin_));
  } catch (const Unreachable& error) {
    throw Unanswered(error.what());
  } catch (const Error& error) {
    if (error.fault() == Fault::kCancelled) throw;
    return true;  // It is alive, though too busy to look.
  }
  return trim(count) != "0";
}

uint64_t Endpoint::send(const Request& request, const Consumer& consume) {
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
