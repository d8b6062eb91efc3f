#include "cli/files/uploader.h"

#include "base/error.h"
#include "base/json.h"
#include "base/size.h"

namespace spanfold::cli {
namespace {

constexpr size_t kUploadSize = 4 * kMiB;  // A server with the least memory takes 5 MiB.
// A larger span or log travels alone, so that it costs no other if it is refused.
constexpr size_t kLargeItem = kMiB / 2;

size_t rough_size(const Span& span) {
  size_t bytes = span.name.size() + span.status_message.size() + span.trace_state.size() + size_of(span.attributes);
  for (const SpanEvent& event : span.events) bytes += sizeof event + event.name.size() + size_of(event.attributes);
  for (const SpanLink& link : span.links) bytes += sizeof link + link.trace_state.size() + size_of(link.attributes);
  return bytes;
}

}  // namespace

void Uploader::add(const Span& span) {
  const bool is_large = rough_size(span) > kLargeItem;
  if (is_large || spans_.size() >= kUploadSize) send(spans_.take());
  spans_.add(span);
  ++spans_read_;
  if (is_large) send(spans_.take(), Counter::kSpanPastLimit);
}

void Uploader::add(const LogRecord& record, const Origin& origin) {
  const bool is_large = record.body.text.size() + size_of(record.attributes) > kLargeItem;
  if (is_large || logs_.size() >= kUploadSize) send(logs_.take());
  logs_.add(record, origin);
  ++logs_read_;
  if (is_large) send(logs_.take(), Counter::kLogPastLimit);
}

void Uploader::flush() {
  send(spans_.take());
  send(logs_.take());
  await_answer();
}

void Uploader::send(std::string body, std::optional<Counter> if_too_large) {
  if (body.empty()) return;
  await_answer();
  answer_ = std::async(std::launch::async, [this, body = std::move(body), if_too_large] {
    try {
      return formats::ImportSummary::from_json(parse_json(client_.send(
          {.method = "POST", .path = "/api/v1/import", .content_type = "application/octet-stream", .body = body})));
    } catch (const Error& error) {
      if (error.fault() != Fault::kTooLarge || !if_too_large) throw;
      formats::ImportSummary rejection;
      rejection.tally.add(*if_too_large);
      return rejection;
    }
  });
}

void Uploader::await_answer() {
  if (!answer_.valid()) return;
  try {
    stored_ += answer_.get();
  } catch (const std::exception&) {
    refused_ = true;
    throw;
  }
}

}  // namespace spanfold::cli
