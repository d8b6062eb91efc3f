#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "net/request.h"

namespace spanfold::net {

// Reads one HTTP/1 request into a Request. Throws kInvalid when it is malformed, and kTooLarge past 64 KiB of headers.
class HttpParser {
 public:
  explicit HttpParser(Request& request);
  ~HttpParser();

  // Takes what it can from the front of `input`, and pauses where the head ends.
  void consume(std::string& input);

  bool has_head() const;
  bool is_done() const;

  // Once it has the head.
  std::optional<uint64_t> content_length() const;
  bool keep_alive() const;
  bool is_http_1_1() const;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace spanfold::net
