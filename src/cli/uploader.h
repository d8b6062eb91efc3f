#pragma once

#include <array>
#include <future>
#include <string>
#include <string_view>

#include "client/client.h"
#include "formats/import_summary.h"
#include "formats/otlp.h"
#include "formats/otlp_writer.h"

namespace spanfold::cli {

// Sends what is read from files to a server, in requests of a few megabytes: one is on its way while the next fills.
// Any call may throw the server's refusal of an earlier request.
class Uploader final : public SpanSink {
 public:
  explicit Uploader(client::Client& client) : client_(client) {}

  void set_origin(const Origin& origin) override { spans_.set_origin(origin); }
  void add(const Span& span) override;
  void add_logs(std::string_view request, formats::Encoding encoding);
  // Returns once everything is stored.
  void flush();

  uint64_t spans_read() const { return spans_read_; }
  // Of the requests that have been answered.
  const formats::ImportSummary& stored() const { return stored_; }
  // Whether a request has failed, after which nothing more should be sent.
  bool refused() const { return refused_; }

 private:
  void send(std::string body);
  void await_answer();

  client::Client& client_;
  formats::OtlpProtobufWriter spans_;
  std::array<std::string, 2> logs_;  // By encoding.
  uint64_t spans_read_ = 0;
  formats::ImportSummary stored_;
  bool refused_ = false;
  std::future<std::string> answer_;
};

}  // namespace spanfold::cli
