#pragma once

#include <cstddef>
#include <string>

#include "model/error_event.h"
#include "model/span.h"

// Sinks that write an ExportTraceServiceRequest. Each copies its origin, which outlasts `take`.
namespace spanfold::formats {

// The protobuf one writes an ExportLogsServiceRequest instead if it is given logs.
class OtlpProtobufWriter final : public SpanSink, public LogSink {
 public:
  void set_origin(const Origin& origin) override;
  void add(const Span& span) override;
  void add(const LogRecord& record, const Origin& origin) override;

  // About how many bytes `take` would give.
  size_t size() const { return request_.size() + records_.size(); }
  // The request that holds what was added since the last call.
  std::string take();

 private:
  void close_run();

  std::string request_;
  // Encoded fields of the open run of records that share an origin.
  std::string resource_;
  std::string scope_;
  std::string records_;
};

class OtlpJsonWriter final : public SpanSink {
 public:
  void set_origin(const Origin& origin) override;
  void add(const Span& span) override;

  size_t size() const { return runs_.size(); }
  // The request, on one line, that holds what was added since the last call.
  std::string take();

 private:
  std::string runs_;
  std::string run_head_ = R"({"scopeSpans":[{"spans":[)";
  bool run_open_ = false;
};

}  // namespace spanfold::formats
