#pragma once

#include <functional>

#include "api/routes.h"
#include "base/counters.h"
#include "ingest/committer.h"
#include "model/error_event.h"
#include "model/span.h"

namespace spanfold::errors {
class ErrorBatch;
}
namespace spanfold::logs {
class LogBatch;
}
namespace spanfold::traces {
class SpanBatch;
}

namespace spanfold::api {

// Where all telemetry enters, whatever its format: it turns what a decoder reads into one tenant's rows, and has them
// stored. An intake is for one delivery, and ends with `submit` or `commit`.
class Intake final : public SpanSink, public LogSink, public ErrorSink {
 public:
  Intake(const Services& services, const Tenant& tenant);
  Intake(const Intake&) = delete;
  Intake& operator=(const Intake&) = delete;

  void set_origin(const Origin& origin) override;
  void add(const Span& span) override;
  void add(const LogRecord& record, const Origin& origin) override;
  void add(const ErrorEvent& event, const Origin& origin) override;

  // For the decoder's own counts.
  Tally& tally() { return delivery_.tally; }
  // The rows so far.
  const ingest::Delivery& delivery() const { return delivery_; }

  // Responds once the rows are on disk, with `format` of the final tally; or with the refusal.
  void submit(Respond respond, std::function<Outcome(const Tally&)> format);
  // Waits for the same. Throws a refusal.
  Tally commit();

 private:
  template <typename Batch>
  Batch& add_batch(const Services& services, const Tenant& tenant, store::RetentionClass kind, auto&&... more);

  ingest::Committer& committer_;
  ingest::Delivery delivery_;
  traces::SpanBatch& spans_;
  errors::ErrorBatch& errors_;
  logs::LogBatch& logs_;
  bool keeps_all_logs_;
  Origin origin_;
  Arena arena_;
};

}  // namespace spanfold::api
