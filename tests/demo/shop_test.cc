#include "demo/shop.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "model/conventions.h"

namespace spanfold::demo {
namespace {

using namespace std::chrono_literals;

constexpr Timestamp kMidnight = std::chrono::sys_days(std::chrono::year(2025) / 3 / 1);
constexpr Window kDay{kMidnight, kMidnight + 24h};
constexpr size_t kTraces = 20'000;

// Protobuf's size, but for the second byte of a long field's length.
size_t otlp_size(Attributes attributes) {
  size_t size = 0;
  for (const auto& [key, value] : attributes) {
    size += 8 + key.size() + (value.type == ValueType::kString ? value.text.size() : 1);
  }
  return size;
}

struct Seen {
  TraceId trace_id;
  SpanId id;
  SpanId parent;
  SpanKind kind;
  Timestamp start;
  Timestamp end;
  std::string name;
  std::string deployment;
  std::string facets;
  std::string user;
  size_t attributes;
  bool error;
  std::string message;
  std::string stack;

  bool operator==(const Seen&) const = default;
};

struct Collector : SpanSink {
  void set_origin(const Origin& origin) override {
    EXPECT_EQ(origin.resource.size(), first_text(origin.resource, {"telemetry.sdk.language"}) == "java" ? 12 : 11);
    where = deployment_of(origin.resource);
    pods.emplace_back(first_text(origin.resource, {"k8s.pod.name"}));
    bytes += otlp_size(origin.resource) + 35;
  }

  void add(const Span& span) override {
    Arena arena;
    const Operation operation = operation_of(span, arena);
    const Attributes exception = span.events.empty() ? Attributes() : span.events[0].attributes;
    spans.push_back(
        {span.trace_id, span.span_id, span.parent_span_id, span.kind, span.start, span.end, std::string(operation.name),
         fmt::format("{} {}", where.service, where.version),
         fmt::format("{} {} {} {}", where.env, spanfold::name_of(span.kind), operation.http_status, operation.error),
         std::string(first_text(span.attributes, {"user.id"})), span.attributes.size(), operation.error,
         std::string(first_text(exception, {"exception.message"})),
         std::string(first_text(exception, {"exception.stacktrace"}))});
    bytes += 65 + span.name.size() + otlp_size(span.attributes) + otlp_size(exception);
  }

  size_t distinct(auto key) const {
    std::set<std::string> keys;
    for (const Seen& span : spans) keys.insert(std::invoke(key, span));
    return keys.size();
  }

  Deployment where;
  std::vector<std::string> pods;
  std::vector<Seen> spans;
  size_t bytes = 0;
};

Collector collect(Shop shop, Window window, size_t traces) {
  Collector collector;
  const size_t spans = shop.generate(window, traces, collector);
  EXPECT_EQ(spans, collector.spans.size());
  return collector;
}

const Collector& day() {
  static const Collector kCollected = collect(Shop(1), kDay, kTraces);
  return kCollected;
}

double ratio(size_t part, size_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

size_t roots_in(const Collector& collected, Window window) {
  return std::ranges::count_if(collected.spans,
                               [&](const Seen& span) { return !span.parent && window.contains(span.start); });
}

TEST(Shop, RepeatsItselfOnlyForTheSameSeedAndWindow) {
  const auto spans = collect(Shop(7), kDay, 50).spans;
  EXPECT_TRUE(spans == collect(Shop(7), kDay, 50).spans);

  Collector all;
  Shop shop(7);
  shop.generate(kDay, 50, all);
  shop.generate(kDay, 50, all);
  Shop(8).generate(kDay, 50, all);
  Shop(7).generate({kDay.from + 1s, kDay.to}, 50, all);
  EXPECT_EQ(all.distinct([](const Seen& span) { return span.trace_id.hex(); }), 200);
}

TEST(Shop, HasTheBenchmarksShape) {
  EXPECT_NEAR(ratio(day().spans.size(), kTraces), 8, 0.3);
  EXPECT_NEAR(std::set(day().pods.begin(), day().pods.end()).size(), 120, 2);
  EXPECT_EQ(day().distinct([](const Seen& span) { return span.deployment.substr(0, span.deployment.find(' ')); }), 10);
  EXPECT_NEAR(day().distinct([](const Seen& span) { return span.deployment + span.name + span.facets; }), 350, 150);
  // What 20,000 draws from 200,000 users give.
  EXPECT_NEAR(day().distinct(&Seen::user), 18'850, 200);
  const auto [fewest, most] = std::ranges::minmax_element(day().spans, {}, &Seen::attributes);
  EXPECT_GE(fewest->attributes, 5);
  EXPECT_LE(most->attributes, 9);
}

TEST(Shop, SendsEachPodOnceInARequestOfAbout365BytesASpan) {
  const Collector request = collect(Shop(1), {kDay.from, kDay.from + std::chrono::seconds(4)}, 125);
  EXPECT_EQ(std::set(request.pods.begin(), request.pods.end()).size(), request.pods.size());
  EXPECT_NEAR(ratio(request.bytes, request.spans.size()), 365, 15);
}

TEST(Shop, FailsThreeSpansInAThousandEachInItsOwnWords) {
  size_t failed = 0;
  for (const Seen& span : day().spans) {
    ASSERT_EQ(span.error, !span.message.empty());
    ASSERT_TRUE(span.stack.contains(span.message));
    failed += span.error;
  }
  EXPECT_NEAR(ratio(failed, day().spans.size()), 0.003, 0.0006);
  EXPECT_GE(day().distinct(&Seen::message), failed);
}

TEST(Shop, NestsEachSpanInItsParent) {
  std::map<SpanId, const Seen*> by_id;
  for (const Seen& span : day().spans) ASSERT_TRUE(by_id.emplace(span.id, &span).second);
  EXPECT_EQ(roots_in(day(), kDay), kTraces);
  for (const Seen& span : day().spans) {
    ASSERT_LT(span.start, span.end);
    if (!span.parent) continue;
    const Seen& parent = *by_id.at(span.parent);
    ASSERT_EQ(span.trace_id, parent.trace_id);
    ASSERT_GT(span.start, parent.start);
    ASSERT_TRUE(span.end < parent.end || span.kind == SpanKind::kConsumer) << span.name;
  }
}

TEST(Shop, SlowsOneCheckoutInTenByOneQueryOfOneRelease) {
  size_t checkouts = 0;
  size_t stalled = 0;
  for (const Seen& span : day().spans) {
    checkouts += span.name == "POST /checkout";
    if (span.name != "SELECT charges" || span.end - span.start < 500ms) continue;
    ++stalled;
    EXPECT_EQ(span.deployment, "payment 2.7.0");
  }
  EXPECT_NEAR(ratio(stalled, checkouts), 0.1, 0.03);
}

TEST(Shop, FollowsTheTimeOfDayUnlessTheLoadIsEven) {
  const Window night{kMidnight + 4h, kMidnight + 6h};
  const Window evening{kMidnight + 16h, kMidnight + 18h};
  EXPECT_GT(roots_in(day(), evening), 3 * roots_in(day(), night));
  EXPECT_NEAR(roots_in(day(), evening), Shop(1).traces_in(evening, kTraces), 150);

  const Shop even(1, {.even_load = true});
  EXPECT_EQ(even.traces_in(night, 2400), 200);
  EXPECT_NEAR(roots_in(collect(even, kDay, 2400), night), 200, 45);
}

TEST(Shop, LosesNoTraceBetweenShortWindows) {
  size_t traces = 0;
  for (Timestamp from = kDay.from; from < kDay.to; from += 10s) traces += Shop(1).traces_in({from, from + 10s}, 1000);
  EXPECT_EQ(traces, 1000);
}

TEST(Shop, TakesManyNamesWhenAsked) {
  EXPECT_LT(day().distinct(&Seen::name), 60);
  EXPECT_NEAR(collect(Shop(1, {.span_names = 1000}), kDay, 5000).distinct(&Seen::name), 1000, 30);
}

}  // namespace
}  // namespace spanfold::demo
