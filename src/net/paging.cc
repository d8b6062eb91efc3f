#include "net/paging.h"

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

// A cursor is URL-safe base64 of the window, a checksum and the key.
namespace spanfold::net {
namespace {

struct CursorHead {
  Window window;
  uint64_t checksum = 0;
};

uint64_t cursor_checksum(const Window& window, std::string_view sort, std::string_view key) {
  return static_cast<uint64_t>(hash_fields(window.from, window.to, sort, key));
}

}  // namespace

Paging::Paging(Parameters& parameters, Duration default_length, size_t default_limit)
    : window_(parameters.window(default_length)),
      limit_(static_cast<size_t>(parameters.integer("limit", 1, kLargestLimit).value_or(default_limit))),
      sort_(parameters.peek("sort").value_or("")) {
  if (const auto cursor = parameters.text("cursor")) open(*cursor);
}

void Paging::refuse_cursor() {
  fail(Fault::kInvalid, "`cursor` is not from this list: pass `next_cursor` unchanged, with the same other parameters");
}

std::string Paging::seal(std::string_view key) const {
  const CursorHead head{window_, cursor_checksum(window_, sort_, key)};
  std::string cursor = encode_base64(std::string(reinterpret_cast<const char*>(&head), sizeof head).append(key));
  std::ranges::replace(cursor, '+', '-');
  std::ranges::replace(cursor, '/', '_');
  std::erase(cursor, '=');
  // A leading letter keeps a command line from taking it for a flag.
  return 'c' + cursor;
}

void Paging::open(std::string_view cursor) {
  const auto bytes = decode_base64(cursor.substr(1));
  if (!bytes || bytes->size() < sizeof(CursorHead)) refuse_cursor();
  const char* next = bytes->data();
  const auto [window, checksum] = take<CursorHead>(next);
  key_ = bytes->substr(sizeof(CursorHead));
  if (checksum != cursor_checksum(window, sort_, *key_)) refuse_cursor();
  if (window.from < kEarliest || window.from > window.to || window.to > kLatest) refuse_cursor();
  window_ = window;
}

}  // namespace spanfold::net
