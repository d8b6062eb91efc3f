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

}  // namespace spanfold
