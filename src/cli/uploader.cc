#include "cli/uploader.h"

#include "base/size.h"

namespace spanfold::cli {
namespace {

constexpr size_t kUploadSize = 4 * kMiB;  // A server with the least memory takes 5 MiB.

}  // namespace

void Uploader::add(const Span& span) {
  spans_.add(span);
  ++spans_read_;
  if (spans_.size() >= kUploadSize) send(spans_.take());
}

void Uploader::add_logs(std::string_view request, formats::Encoding encoding) {
  std::string& logs = logs_.at(std::to_underlying(encoding));
  logs += request;
  if (logs.size() >= kUploadSize) send(std::exchange(logs, {}));
}

void Uploader::flush() {
  send(spans_.take());
  for (std::string& logs : logs_) send(std::exchange(logs, {}));
  await_answer();
}

void Uploader::send(std::string body) {
  if (body.empty()) return;
  await_answer();
  answer_ = std::async(std::launch::async, [this, body = std::move(body)] {
    return client_.send(
        {.method = "POST", .path = "/api/v1/import", .content_type = "application/octet-stream", .body = body});
  });
}

void Uploader::await_answer() {
  if (!answer_.valid()) return;
  try {
    stored_ += formats::ImportSummary::from_json(parse_json(answer_.get()));
  } catch (const std::exception&) {
    refused_ = true;
    throw;
  }
}

}  // namespace spanfold::cli
