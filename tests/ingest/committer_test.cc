#include "ingest/committer.h"

#include <future>
#include <latch>
#include <random>
#include <set>

#include "support/seed.h"
#include "support/test_store.h"
#include "traces/layout/span_batch.h"

namespace spanfold::ingest {
namespace {

using namespace std::chrono_literals;

const Timestamp kBase = align_down(now(), 1h) - 3h;

Span numbered_span(uint64_t number) {
  const Timestamp start = kBase + number * 7s;
  return {.trace_id = {number / 4 + 1}, .span_id = {number + 1}, .name = "work", .start = start, .end = start + 1ms};
}

Delivery delivery_of(const Tenant& tenant, const std::vector<Span>& spans) {
  Delivery delivery;
  auto batch = std::make_unique<traces::SpanBatch>(tenant, std::chrono::days(30), delivery.tally, test_shaper());
  for (const Span& span : spans) batch->add(span);
  delivery.batches.push_back(std::move(batch));
  return delivery;
}

std::string stored_count(const Tenant& tenant) {
  return query_text(fmt::format("SELECT count() FROM span_rows WHERE tenant = '{}'", tenant.name()));
}

TEST(Committer, StoresEachSpanOnceHoweverItIsBatchedForgottenOrRestarted) {
  const Tenant tenant = fresh_tenant();
  std::mt19937_64 random(test_seed());
  std::optional<Committer> committer;
  std::set<uint64_t> sent;
  for (uint64_t round = 0; round < 40; ++round) {
    if (round % 15 == 0) committer.emplace(test_store(), Committer::Options{.remembered_rows = 10});
    std::vector<Span> spans;
    const size_t known = sent.size();
    for (int i = 0; i < 12; ++i) {
      const uint64_t number = random() % 2 == 0 ? round * 10 + random() % 10 : random() % (round * 10 + 1);
      spans.push_back(numbered_span(number));
      sent.insert(number);
    }
    const Tally tally = committer->commit(delivery_of(tenant, spans));
    ASSERT_EQ(tally[Counter::kSpanAccepted], sent.size() - known) << "round " << round;
    ASSERT_EQ(tally[Counter::kSpanRepeated], spans.size() - tally[Counter::kSpanAccepted]);
  }
  EXPECT_EQ(stored_count(tenant), std::to_string(sent.size()));
}

TEST(Committer, KeepsDifferentSpansThatShareAnId) {
  std::vector<Span> spans(5, numbered_span(1));
  spans[1].kind = SpanKind::kServer;
  spans[2].name = "other work";
  spans[3].start -= 1us;
  spans[4].end += 1us;
  const Tenant tenant = fresh_tenant();
  EXPECT_EQ(Committer(test_store()).commit(delivery_of(tenant, spans))[Counter::kSpanAccepted], 5);
  EXPECT_EQ(Committer(test_store()).commit(delivery_of(tenant, spans))[Counter::kSpanRepeated], 5);
}

TEST(Committer, OneTenantsSpanIsNoRepeatOfAnothers) {
  Committer committer(test_store());
  for (const Tenant& tenant : {fresh_tenant(), fresh_tenant()}) {
    EXPECT_EQ(committer.commit(delivery_of(tenant, {numbered_span(1)}))[Counter::kSpanAccepted], 1);
  }
}

TEST(Committer, StoresABatchThatIsSpreadOver200Days) {
  std::vector<Span> spans(200, numbered_span(1));
  for (int day = 0; day < 200; ++day) spans[day].start -= std::chrono::days(day);
  const Tenant tenant = fresh_tenant();
  Committer(test_store()).commit(delivery_of(tenant, spans));
  // Those past the retention are kept from today on.
  EXPECT_EQ(query_text(fmt::format("SELECT count(), min(day) >= today() - 31 FROM span_rows WHERE tenant = '{}'",
                                   tenant.name())),
            "200\t1");
}

TEST(Committer, RefusesPastItsQueueAndFinishesTheRest) {
  const Tenant tenant = fresh_tenant();
  std::latch answering(1);
  std::latch release(1);
  std::optional<Outcome> queued;
  std::optional<Outcome> refused;
  {
    Committer committer(test_store(), {.queue_bytes = 1});
    committer.submit(delivery_of(tenant, {numbered_span(1)}), [&](const Outcome&) {
      answering.count_down();
      release.wait();
    });
    answering.wait();
    committer.submit(delivery_of(tenant, {numbered_span(2)}), [&](Outcome outcome) { queued = std::move(outcome); });
    committer.submit(delivery_of(tenant, {numbered_span(3)}), [&](Outcome outcome) { refused = std::move(outcome); });
    release.count_down();
  }
  EXPECT_TRUE(queued.value().has_value());
  EXPECT_EQ(refused.value().error().fault(), Fault::kOverloaded);
  EXPECT_EQ(stored_count(tenant), "2");
}

TEST(Committer, TakesTheRetryOfAFailedInsert) {
  const Tenant tenant = fresh_tenant();
  Committer committer(test_store());
  run_on_shards(fmt::format("ALTER TABLE span_rows ADD CONSTRAINT refuse CHECK tenant != '{}'", tenant.name()));
  EXPECT_THROW(committer.commit(delivery_of(tenant, {numbered_span(1)})), Error);
  run_on_shards("ALTER TABLE span_rows DROP CONSTRAINT refuse");
  EXPECT_EQ(committer.commit(delivery_of(tenant, {numbered_span(1)}))[Counter::kSpanAccepted], 1);
}

TEST(Committer, OfAGroupThatFailsOnlyTheCauseIsRefused) {
  const Tenant unstorable = fresh_tenant();
  const Tenant unlucky = fresh_tenant();
  const Tenant bystander = fresh_tenant();
  run_on_shards(
      fmt::format("ALTER TABLE span_rows ADD CONSTRAINT rule CHECK tenant != '{}', ADD CONSTRAINT fault CHECK NOT "
                  "throwIf(tenant = '{}')",
                  unstorable.name(), unlucky.name()));
  std::vector<std::optional<Fault>> faults;
  {
    // While the first commit is answered, the others gather into one group.
    std::latch answering(1);
    std::latch gathered(1);
    Committer committer(test_store());
    committer.submit(delivery_of(bystander, {numbered_span(0)}), [&](const Outcome&) {
      answering.count_down();
      gathered.wait();
    });
    answering.wait();
    for (uint64_t number = 1; const Tenant& tenant : {bystander, unstorable, unlucky, bystander}) {
      committer.submit(delivery_of(tenant, {numbered_span(number++)}), [&](const Outcome& outcome) {
        faults.push_back(outcome ? std::nullopt : std::optional(outcome.error().fault()));
      });
    }
    gathered.count_down();
  }
  run_on_shards("ALTER TABLE span_rows DROP CONSTRAINT rule, DROP CONSTRAINT fault");
  EXPECT_EQ(faults, (decltype(faults){std::nullopt, Fault::kInvalid, Fault::kUnavailable, std::nullopt}));
  EXPECT_EQ(stored_count(bystander), "3");
}

}  // namespace
}  // namespace spanfold::ingest
