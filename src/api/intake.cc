#include "api/intake.h"

#include "errors/layout/error_batch.h"
#include "logs/log_batch.h"
#include "traces/layout/span_batch.h"

namespace spanfold::api {

template <typename Batch>
Batch& Intake::add_batch(const Services& services, const Tenant& tenant, store::RetentionClass kind, auto&&... more) {
  auto batch = std::make_unique<Batch>(tenant, services.store.retention(kind), more...);
  return static_cast<Batch&>(*delivery_.batches.emplace_back(std::move(batch)));
}

Intake::Intake(const Services& services, const Tenant& tenant)
    : committer_(services.committer),
      spans_(add_batch<traces::SpanBatch>(services, tenant, store::RetentionClass::kSpans, tally(), services.shaper)),
      errors_(add_batch<errors::ErrorBatch>(services, tenant, store::RetentionClass::kErrors, tally(),
                                            errors::GroupingContext{&services.maps, &services.heirs})),
      logs_(add_batch<logs::LogBatch>(services, tenant, store::RetentionClass::kLogs)),
      keeps_all_logs_(services.settings.keeps_all_logs) {}

void Intake::set_origin(const Origin& origin) {
  origin_ = origin;
  spans_.set_origin(origin);
}

void Intake::add(const Span& span) {
  if (!errors::ErrorBatch::can_hold_errors_of(span, origin_)) return tally().add(Counter::kSpanPastLimit);
  if (spans_.try_add(span)) errors_.add_errors_of(span, origin_);
}

void Intake::add(const LogRecord& record, const Origin& origin) {
  if (record.time > now() + std::chrono::days(1)) return tally().add(Counter::kLogInFuture);
  const std::optional<ErrorEvent> error = error_of(record, arena_);
  if (!error && !keeps_all_logs_) return tally().add(Counter::kSkippedLog);
  if (error) errors_.add(*error, origin);
  if (record.trace_id) logs_.add(record, origin);
  arena_.reset();
}

void Intake::add(const ErrorEvent& event, const Origin& origin) { errors_.add(event, origin); }

void Intake::submit(Respond respond, std::function<Outcome(const Tally&)> format) {
  committer_.submit(std::move(delivery_),
                    [respond = std::move(respond), format = std::move(format)](ingest::Outcome stored) {
                      respond(stored ? format(*stored) : std::unexpected(stored.error()));
                    });
}

Tally Intake::commit() { return committer_.commit(std::move(delivery_)); }

}  // namespace spanfold::api
