#include "net/http/parser.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::net {
namespace {

namespace http = boost::beast::http;

constexpr uint32_t kLargestHead = 64 * kKiB;

}  // namespace

class HttpParser::Reader final : public http::basic_parser<true> {
 public:
  explicit Reader(Request& request) : request_(request) {
    header_limit(kLargestHead);
    body_limit(UINT64_MAX);  // The dispatcher sets it, so that a refusal is in the route's format.
  }

  int version = 0;

 private:
  using Text = boost::beast::string_view;
  using Failure = boost::beast::error_code;

  void on_request_impl(http::verb verb, Text method, Text target, int http_version, Failure& failure) override {
    if (verb == http::verb::unknown) failure = http::error::bad_method;
    if (!target.starts_with('/')) failure = http::error::bad_target;
    const size_t question = target.find('?');
    request_.method = method;
    request_.path = target.substr(0, question);
    // Also without a query, since `now` must not date from when the connection fell idle.
    request_.parameters = Parameters(question == Text::npos ? Text() : target.substr(question + 1));
    request_.received = std::chrono::steady_clock::now();
    version = http_version;
  }

  void on_field_impl(http::field, Text name, Text value, Failure&) override {
    if (is_header_done()) return;  // A trailer comes after the caller was checked.
    std::string& values = request_.headers[to_lower(name)];
    values.append(values.empty() ? "" : ", ").append(value);
  }

  size_t on_body_impl(Text bytes, Failure&) override {
    request_.body.append(bytes);
    return bytes.size();
  }

  size_t on_chunk_body_impl(uint64_t, Text bytes, Failure& failure) override { return on_body_impl(bytes, failure); }

  void on_response_impl(int, Text, int, Failure&) override {}
  void on_header_impl(Failure&) override {}
  // No room is reserved: the budget counts only the bytes that have arrived.
  void on_body_init_impl(const boost::optional<uint64_t>&, Failure&) override {}
  void on_chunk_header_impl(uint64_t, Text, Failure&) override {}
  void on_finish_impl(Failure&) override {}

  Request& request_;
};

HttpParser::HttpParser(Request& request) : reader_(std::make_unique<Reader>(request)) {}
HttpParser::~HttpParser() = default;

void HttpParser::consume(std::string& input) {
  if (input.empty() || is_done()) return;
  reader_->eager(has_head());
  boost::beast::error_code error;
  input.erase(0, reader_->put(boost::asio::const_buffer(input.data(), input.size()), error));
  if (error == http::error::header_limit || (error == http::error::need_more && input.size() > kLargestHead)) {
    fail(Fault::kTooLarge, "the URL and the headers are over {}: shorten them", format_size(kLargestHead));
  }
  if (error && error != http::error::need_more) {
    fail(Fault::kInvalid, "this is not HTTP/1.1 ({}): gRPC has a port of its own, and HTTPS needs --tls-cert",
         error.message());
  }
}

bool HttpParser::has_head() const { return reader_->is_header_done(); }
bool HttpParser::is_done() const { return reader_->is_done(); }
bool HttpParser::keep_alive() const { return reader_->keep_alive(); }
bool HttpParser::is_http_1_1() const { return reader_->version >= 11; }

std::optional<uint64_t> HttpParser::content_length() const {
  const auto length = reader_->content_length();
  return length ? std::optional(*length) : std::nullopt;
}

}  // namespace spanfold::net
