#include "base/http/url.h"

#include <memory>

#include <curl/curl.h>

namespace spanfold {

std::string percent_encode(std::string_view text) {
  if (text.empty()) return {};  // To libcurl, a length of 0 means "up to a NUL".
  const std::unique_ptr<char, void (*)(void*)> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  return encoded.get();
}

std::string percent_decode(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  const std::unique_ptr<char, void (*)(void*)> decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  return {decoded.get(), static_cast<size_t>(size)};
}

}  // namespace spanfold
