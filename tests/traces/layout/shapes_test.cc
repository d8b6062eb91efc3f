#include <gmock/gmock.h>

#include "base/size.h"
#include "erasure/erasure.h"
#include "ingest/committer.h"
#include "store/catalog.h"
#include "store/dictionary.h"
#include "store/tables.h"
#include "support/test_store.h"
#include "traces/analysis/facets.h"
#include "traces/layout/span_batch.h"
#include "traces/layout/stored_spans.h"

namespace spanfold::traces {
namespace {

using testing::ElementsAre;
using Texts = std::map<std::string, std::string>;

class Shapes : public testing::Test {
 protected:
  struct Sent {
    Texts attributes;
    Texts resource;
    std::string name = "query";
  };

  // The spans are numbered from `first`.
  void send(uint64_t first, uint64_t count, const std::function<Sent(uint64_t)>& make) {
    const auto viewed = [](const Texts& texts) {
      std::vector<Attribute> attributes;
      for (const auto& [key, text] : texts | std::views::reverse) attributes.push_back({key, Value::of_string(text)});
      return attributes;
    };
    ingest::Delivery delivery;
    auto batch = std::make_unique<SpanBatch>(tenant_, std::chrono::days(30), delivery.tally, shaper_);
    for (uint64_t i = first; i < first + count; ++i) {
      const Sent& sent = sent_[i] = make(i);
      const std::vector<Attribute> resource = viewed(sent.resource);
      batch->set_origin({resource});
      batch->add({.trace_id = {i},
                  .span_id = {i},
                  .name = sent.name,
                  .start = start_,
                  .end = start_,
                  .attributes = viewed(sent.attributes)});
    }
    delivery.batches.push_back(std::move(batch));
    committer_.commit(std::move(delivery));
  }

  void expect_all_as_sent() {
    const auto texts_of = [](Attributes attributes) {
      Texts texts;
      for (const auto& [key, value] : attributes) EXPECT_TRUE(texts.emplace(key, value.text).second);
      return texts;
    };
    store::Reader reader(test_store(), tenant_);
    SpanSet set;
    set.load(reader, sql("true"));
    ASSERT_EQ(set.spans().size(), sent_.size());
    for (const StoredSpan& span : set.spans()) {
      ASSERT_EQ(texts_of(span.sent.attributes), sent_.at(span.sent.span_id.value).attributes);
      ASSERT_EQ(texts_of(span.origin->resource), sent_.at(span.sent.span_id.value).resource);
    }
    EXPECT_EQ(count_missing_entries(test_store(), store::kSpans, store::day_of(start_), {}), 0);
  }

  uint64_t count(std::string_view filter) {
    store::Reader reader(test_store(), tenant_);
    return count_facets(reader, parse_span_query({}, {Term::parse(filter).value()}), 1).total;
  }

  uint64_t stored_shapes(std::string_view condition = "true") {
    return std::stoull(query_text(
        fmt::format("SELECT uniqExact(id) FROM span_shapes WHERE tenant = '{}' AND {}", tenant_.name(), condition)));
  }

  const Tenant tenant_ = fresh_tenant();
  const Timestamp start_ = now();
  Shaper shaper_;
  ingest::Committer committer_{test_store()};
  std::map<uint64_t, Sent> sent_;
};

TEST_F(Shapes, WhatVariesBecomesOwnAndTheRestIsStoredOnce) {
  const std::string command(100 * kKiB, 'x');
  send(1, 300,
       [&](uint64_t i) { return Sent{{{"db", "shop"}, {"request", fmt::format("r{}", i)}}, {{"command", command}}}; });
  expect_all_as_sent();
  EXPECT_EQ(stored_shapes("is_resource"), 1);
  EXPECT_LE(stored_shapes(), 20);
  EXPECT_EQ(count("attr.request=r2") + count("attr.request=r299"), 2);
  EXPECT_EQ(count("attr.db=shop"), 300);
}

TEST_F(Shapes, StayFewWithAResourceForEachSpan) {
  send(1, 2000, [](uint64_t i) { return Sent{{}, {{"zone", "east"}, {"call", std::to_string(i)}}}; });
  expect_all_as_sent();
  EXPECT_LE(stored_shapes(), 1100);
  EXPECT_EQ(count("attr.call>1000"), 1000);
  EXPECT_EQ(count("attr.call!=1999"), 1999);
  EXPECT_EQ(count("attr.zone=east"), 2000);
}

TEST_F(Shapes, StayFewWithAKeyForEachSpan) {
  send(1, 2000, [](uint64_t i) { return Sent{{{fmt::format("item.{}", i), "yes"}}}; });
  expect_all_as_sent();
  EXPECT_LE(stored_shapes(), 300);
  EXPECT_EQ(count("attr.item.3=yes") + count("attr.item.1999=yes"), 2);
}

TEST_F(Shapes, MoreIdsThanAStatementTakesStillFilter) {
  send(1, 5000, [](uint64_t i) { return Sent{{{"number", std::to_string(i)}}, {}, fmt::format("name {}", i % 1900)}; });
  expect_all_as_sent();
  EXPECT_EQ(count("attr.number>10"), 4990);
  store::Reader reader(test_store(), tenant_);
  EXPECT_THAT(count_facets(reader, {}, 1, {{"number", true}}).further, ElementsAre(ValueCounts{{"1", 1}}));
}

TEST_F(Shapes, ErasureTakesThoseThatNoSpanNeedsAndAWriterBringsThemBack) {
  const auto of_user = [](uint64_t i) {
    return Sent{{{"user.id", i == 1 ? "ada" : "bob"}}, {{"device", i == 1 ? "hers" : "his"}}};
  };
  send(1, 2, of_user);
  erasure::erase(test_store(), tenant_, {erasure::User{"ada"}}, {});
  sent_.erase(1);
  EXPECT_EQ(stored_shapes("hasAny(mapValues(attributes), ['ada', 'hers'])"), 0);
  expect_all_as_sent();

  send(1, 1, of_user);
  expect_all_as_sent();
}

TEST_F(Shapes, ErasingWhileSpansArriveLeavesNoneWithoutItsShape) {
  {
    const std::jthread erasing([&](const std::stop_token& stop) {
      while (!stop.stop_requested())
        erasure::erase(test_store(), tenant_, {erasure::AttributeValue{"doomed", "yes"}}, {});
    });
    for (uint64_t i = 1; i <= 12; ++i) {
      send(i, 1, [](uint64_t number) {
        return Sent{{{"doomed", number % 2 == 0 ? "yes" : "no"}},
                    {{"pod", std::to_string((number + 1) / 2 + number % 2)}}};
      });
    }
  }
  erasure::erase(test_store(), tenant_, {erasure::AttributeValue{"doomed", "yes"}}, {});
  std::erase_if(sent_, [](const auto& span) { return span.first % 2 == 0; });
  expect_all_as_sent();
}

TEST_F(Shapes, ASpanWithoutItsShapeIsFoundAndNeverShownBare) {
  send(1, 1, [](uint64_t) { return Sent{{{"db", "shop"}}}; });
  run_on_shards(fmt::format("ALTER TABLE span_shapes DELETE WHERE tenant = '{}' AND NOT is_resource", tenant_.name()));
  EXPECT_EQ(count_missing_entries(test_store(), store::kSpans, store::day_of(start_), {}), 1);
  store::Reader reader(test_store(), tenant_);
  EXPECT_THROW(SpanSet().load(reader, sql("true")), Error);

  send(1, 1, [](uint64_t) { return Sent{{{"db", "shop"}}}; });
  expect_all_as_sent();
}

TEST_F(Shapes, OneThatArrivesAfterThePlanFailsANegation) {
  send(1, 1, [](uint64_t) { return Sent{{{"db", "shop"}}, {{"pod", "a"}}}; });
  store::Reader reader(test_store(), tenant_);
  const SpanQuery query = parse_span_query({}, {*Term::parse("attr.db!=stock"), *Term::parse("attr.pod!=b")});
  const SpanFilter filter = SpanFilter::plan(reader, query);
  send(2, 1, [](uint64_t) { return Sent{{{"db", "stock"}}, {{"pod", "a"}}}; });
  send(3, 1, [](uint64_t) { return Sent{{{"db", "shop"}}, {{"pod", "b"}}}; });
  SpanSet set;
  set.load(reader, filter.condition());
  EXPECT_EQ(set.spans().size(), 1);
}

}  // namespace

}  // namespace spanfold::traces
