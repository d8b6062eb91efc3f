#include "base/http/transfer.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace spanfold {

HttpTransfer::HttpTransfer(CURL* curl, const std::string& url, const std::string& ca_file, std::stop_token cancel)
    : curl_(curl), cancel_(std::move(cancel)) {
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  if (!ca_file.empty()) set(CURLOPT_CAINFO, ca_file.c_str());
  set(CURLOPT_USERAGENT, "spanfold/" SPANFOLD_VERSION);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TCP_KEEPALIVE, 1L);
  set(CURLOPT_ERRORBUFFER, cause_.data());
  set(CURLOPT_WRITEFUNCTION, &on_data);
  set(CURLOPT_WRITEDATA, this);
  set(CURLOPT_XFERINFOFUNCTION, &on_progress);
  set(CURLOPT_XFERINFODATA, this);
  set(CURLOPT_NOPROGRESS, 0L);
}

HttpTransfer::~HttpTransfer() {
  curl_easy_reset(curl_);
  curl_slist_free_all(headers_);
}

void HttpTransfer::add_header(std::string_view name, std::string_view value) {
  headers_ = curl_slist_append(headers_, fmt::format("{}: {}", name, printable(value)).c_str());
}

void HttpTransfer::set_body(std::string_view body) {
  set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  set(CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
}

CURLcode HttpTransfer::perform(Consumer consume) {
  consume_ = std::move(consume);
  set(CURLOPT_HTTPHEADER, headers_);
  const CURLcode code = curl_easy_perform(curl_);
  if (failure_) std::rethrow_exception(failure_);
  if (code == CURLE_ABORTED_BY_CALLBACK) fail(Fault::kCancelled, "the request was cancelled");
  return code;
}

long HttpTransfer::number(CURLINFO info) const {
  long value = 0;
  curl_easy_getinfo(curl_, info, &value);
  return value;
}

std::string_view HttpTransfer::header(const char* name) const {
  curl_header* found = nullptr;
  return curl_easy_header(curl_, name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
}

std::string_view HttpTransfer::explain(CURLcode code) const {
  return cause_.front() == '\0' ? curl_easy_strerror(code) : cause_.data();
}

bool HttpTransfer::guarded(const std::function<void()>& call) noexcept {
  try {
    call();
    return true;
  } catch (...) {
    failure_ = std::current_exception();
    return false;
  }
}

size_t HttpTransfer::on_data(char* data, size_t /*one*/, size_t size, void* self) {
  auto& transfer = *static_cast<HttpTransfer*>(self);
  const bool consumed = transfer.guarded([&] { transfer.consume_({data, size}); });
  transfer.last_moved_ = std::chrono::steady_clock::now();  // A slow consumer is not the server's silence.
  return consumed ? size : CURL_WRITEFUNC_ERROR;
}

int HttpTransfer::on_progress(void* self, curl_off_t, curl_off_t received, curl_off_t, curl_off_t sent) {
  auto& transfer = *static_cast<HttpTransfer*>(self);
  if (transfer.cancel_.stop_requested()) return 1;
  const auto time = std::chrono::steady_clock::now();
  if (std::exchange(transfer.bytes_moved_, received + sent) != received + sent) transfer.last_moved_ = time;
  return !transfer.watch_ || transfer.guarded([&] { transfer.watch_(time - transfer.last_moved_); }) ? 0 : 1;
}

}  // namespace spanfold
