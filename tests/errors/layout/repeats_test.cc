#include <gtest/gtest.h>

#include "errors/layout/error_batch.h"
#include "ingest/committer.h"
#include "support/test_store.h"
#include "traces/layout/span_batch.h"

namespace spanfold::errors {
namespace {

using namespace std::chrono_literals;

// Every commit is by a new Committer, as after a restart.
class ErrorRepeats : public testing::Test {
 protected:
  ErrorRepeats() { begin(); }

  void begin() {
    delivery_ = {};
    auto spans = std::make_unique<traces::SpanBatch>(tenant_, 720h, delivery_.tally, test_shaper());
    auto errors = std::make_unique<ErrorBatch>(tenant_, 720h, delivery_.tally);
    spans_ = spans.get();
    errors_ = errors.get();
    delivery_.batches.push_back(std::move(spans));
    delivery_.batches.push_back(std::move(errors));
  }

  // The number of errors that were new.
  uint64_t commit() {
    const Tally tally = ingest::Committer(test_store()).commit(std::move(delivery_));
    begin();
    return tally[Counter::kErrorAccepted];
  }

  void add_log(Duration delay, std::string_view message = "boom") {
    errors_->add({.time = time_ + delay, .type = "Error", .message = message, .trace_id = {1}, .span_id = {2}}, {});
  }

  Tenant tenant_ = fresh_tenant();
  Timestamp time_ = now() - 1h;
  std::array<Attribute, 1> details_{{{"exception.message", Value::of_string("boom")}}};
  std::array<SpanEvent, 2> thrown_{{{time_, "exception", details_}, {time_, "exception", details_}}};
  Span span_{.trace_id = {1}, .span_id = {2}, .start = time_, .end = time_, .events = std::span(thrown_).first(1)};
  ingest::Delivery delivery_;
  traces::SpanBatch* spans_ = nullptr;
  ErrorBatch* errors_ = nullptr;
};

TEST_F(ErrorRepeats, ARetryStoresTheErrorOfASpanThatWasStoredWithoutIt) {
  spans_->add(span_);
  ASSERT_EQ(commit(), 0);
  for (const uint64_t expected : {1, 0}) {
    spans_->add(span_);
    errors_->add_errors_of(span_, {});
    EXPECT_EQ(commit(), expected);
  }
}

TEST_F(ErrorRepeats, ALogAfterItsSpan) {
  errors_->add_errors_of(span_, {});
  ASSERT_EQ(commit(), 1);
  add_log(5min);
  add_log(5min, "another");
  EXPECT_EQ(commit(), 1);
}

TEST_F(ErrorRepeats, ALogBeforeItsSpan) {
  add_log(-5min);
  ASSERT_EQ(commit(), 1);
  errors_->add_errors_of(span_, {});
  EXPECT_EQ(commit(), 0);
}

TEST_F(ErrorRepeats, InOneCommitTheSpansReportIsKept) {
  add_log(1ms);
  errors_->add_errors_of(span_, {});
  EXPECT_EQ(commit(), 1);
  EXPECT_EQ(query_text(fmt::format("SELECT source FROM error_events WHERE tenant = '{}'", tenant_.name())),
            "span_event");
}

TEST_F(ErrorRepeats, TwoThrowsInOneSpanAreTwoEvents) {
  span_.events = thrown_;
  errors_->add_errors_of(span_, {});
  EXPECT_EQ(commit(), 2);
}

TEST_F(ErrorRepeats, TwoLogsInOneSpanAreTwoEvents) {
  for (const uint64_t expected : {2, 0}) {
    add_log(1ms);
    add_log(2ms);
    EXPECT_EQ(commit(), expected);
  }
}

TEST_F(ErrorRepeats, ASentryEventWithoutATimeIsKnownByItsId) {
  for (const uint64_t expected : {1, 0}) {
    errors_->add({.source = ErrorSource::kSentry, .sender_id = "e1"}, {});
    EXPECT_EQ(commit(), expected);
  }
}

}  // namespace
}  // namespace spanfold::errors
