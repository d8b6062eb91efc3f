#pragma once

#include <array>
#include <exception>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include <curl/curl.h>

#include "base/time.h"

namespace spanfold {

// One HTTP request and its reply. It borrows a libcurl handle, which keeps the connection for the next.
class HttpTransfer {
 public:
  using Consumer = std::function<void(std::string_view)>;

  // A GET, until `set_body`. An empty `ca_file` means the system's authorities.
  HttpTransfer(CURL* curl, const std::string& url, const std::string& ca_file, std::stop_token cancel);
  ~HttpTransfer();
  HttpTransfer(const HttpTransfer&) = delete;
  HttpTransfer& operator=(const HttpTransfer&) = delete;

  void set(CURLoption option, auto value) { curl_easy_setopt(curl_, option, value); }
  // A header without a value is left out, even one that libcurl would add.
  void add_header(std::string_view name, std::string_view value);
  // Makes it a POST. The body must outlive `perform`.
  void set_body(std::string_view body);

  // Has `perform` call `watch` about once a second, with the time since a byte last moved. It may throw.
  void set_watch(std::function<void(Duration silence)> watch) { watch_ = std::move(watch); }

  // Hands the reply's body over in pieces, whatever its status. Throws what `consume` throws, and kCancelled.
  CURLcode perform(Consumer consume);

  // These tell of the reply, from its first piece on.
  long number(CURLINFO info) const;
  long status() const { return number(CURLINFO_RESPONSE_CODE); }
  std::string_view header(const char* name) const;  // Empty when absent.
  // Why `perform` gave this code.
  std::string_view explain(CURLcode code) const;

 private:
  static size_t on_data(char* data, size_t /*one*/, size_t size, void* self);
  static int on_progress(void* self, curl_off_t, curl_off_t received, curl_off_t, curl_off_t sent);
  // Keeps what `call` throws for `perform`, and says whether all went well.
  bool guarded(const std::function<void()>& call) noexcept;

  CURL* curl_;
  std::stop_token cancel_;
  curl_slist* headers_ = nullptr;
  Consumer consume_;
  std::function<void(Duration)> watch_;
  curl_off_t bytes_moved_ = 0;
  std::chrono::steady_clock::time_point last_moved_ = std::chrono::steady_clock::now();
  std::exception_ptr failure_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
};

}  // namespace spanfold
