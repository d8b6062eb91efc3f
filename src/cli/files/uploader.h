#pragma once

#include <future>
#include <string>

#include "client/client.h"
#include "formats/files/import_summary.h"
#include "formats/otlp/writer.h"

namespace spanfold::cli {

// Sends what is read from files to a server, in requests of a few megabytes: one is on its way while the next fills.
// Any call may throw the server's refusal of an earlier request.
class Uploader final : public SpanSink, public LogSink {
 public:
  explicit Uploader(client::Client& client) : client_(client) {}

  void set_origin(const Origin& origin) override { spans_.set_origin(origin); }
  void add(const Span& span) override;
  void add(const LogRecord& record, const Origin& origin) override;
  // Returns once everything is stored.
  void flush();

  uint64_t spans_read() const { return spans_read_; }
  uint64_t logs_read() const { return logs_read_; }
  // Of the requests that have been answered.
  const formats::ImportSummary& stored() const { return stored_; }
  // Whether a request has failed, after which nothing more should be sent.
  bool refused() const { return refused_; }

 private:
  // A request of one item names the counter under which that is rejected if the server finds it too large.
  void send(std::string body, std::optional<Counter> if_too_large = std::nullopt);
  void await_answer();

  client::Client& client_;
  formats::OtlpProtobufWriter spans_;
  formats::OtlpProtobufWriter logs_;
  uint64_t spans_read_ = 0;
  uint64_t logs_read_ = 0;
  formats::ImportSummary stored_;
  bool refused_ = false;
  std::future<formats::ImportSummary> answer_;
};

}  // namespace spanfold::cli
