#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "support/seed.h"
#include "traces/analysis/breakdown.h"
#include "traces/analysis/timeseries.h"
#include "traces/search/awkward_traces.h"
#include "traces/search/discovery.h"
#include "traces/search/span_list.h"

// The rollups, `rollups=off` and a plain model give the same answers.
namespace spanfold::traces {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;

const uint64_t kCases = test_setting("SPANFOLD_TEST_CASES", 30);

AwkwardTraces& data() {
  static AwkwardTraces other_tenant(0);
  static AwkwardTraces traces(test_seed());
  return traces;
}

store::Reader reader(bool rollups = true) { return {test_store(), data().tenant(), {.rollups = rollups}}; }

std::string to_text(const Question& query) {
  std::string text = fmt::format("from={} to={}", format_time(query.window.from), format_time(query.window.to));
  for (const Term& term : query.terms)
    text += fmt::format(" {}={}", term.to_parameter().first, term.to_parameter().second);
  return text;
}

std::string any_key() {
  return data().pick<const char*>({"service", "http_status", "kind", "entry", "attr.user.id", "attr.zone", "attr.pod",
                                   "attr.db", "attr.tags", "attr.unknown"});
}

query::Field field_of(const std::string& key) { return parse_field(key, span_keys()); }

void check_percentiles(const std::optional<Percentiles>& percentiles, const PlainSpans& spans) {
  ASSERT_EQ(percentiles.has_value(), !spans.empty());
  if (spans.empty()) return;
  EXPECT_TRUE(is_percentile(percentiles->p50, 50, spans));
  EXPECT_TRUE(is_percentile(percentiles->p95, 95, spans));
  EXPECT_TRUE(is_percentile(percentiles->p99, 99, spans));
}

void check_trace_list(const Question& query) {
  PageRequest page{.order = data().pick({Order::kStart, Order::kStart, Order::kDuration, Order::kSpanDuration}),
                   .limit = data().pick<size_t>({1, 3, 20, 150}),
                   .min_duration = data().pick<Duration>({0s, 0s, 0s, 1s, 1h}),
                   .thresholds = data().pick<Thresholds>({{}, {}, {.lookups = 12, .few_spans = 0}, {500, 0}})};
  SCOPED_TRACE(fmt::format("{} order={} limit={}", to_text(query), std::to_underlying(page.order), page.limit));
  const std::vector<std::string> expected = plain_traces(data().spans(), query, page);

  for (size_t first = 0; first < 3 * page.limit; first += page.limit) {
    const std::span wanted = std::span(expected).subspan(first, std::min(page.limit, expected.size() - first));
    std::optional<Rank> next;
    for (const bool rollups : {true, false}) {
      store::Reader read = reader(rollups);
      const TracePage found = list_traces(read, query, page);
      std::vector<std::string> rows;
      rows.reserve(found.traces.size());
      for (const ListedTrace& trace : found.traces) rows.push_back(describe(trace, page.order));
      ASSERT_THAT(rows, testing::ElementsAreArray(wanted)) << "rollups " << rollups << ", from row " << first;
      ASSERT_EQ(found.next.has_value(), first + page.limit < expected.size());
      EXPECT_THAT(read.meta().served_by, Contains(rollups && !rows.empty() ? "trace_summary" : "raw"));
      EXPECT_TRUE(rollups || read.meta().served_by.size() == 1);
      next = found.next;
    }
    if (!next) return;
    page.after = next;
  }
}

void check_facets(const Question& query) {
  SCOPED_TRACE(to_text(query));
  const size_t limit = data().pick({2, 50});
  store::Reader fast = reader();
  store::Reader plain = reader(false);
  const std::string further = any_key();
  const Facets facets = count_facets(fast, query, limit, {field_of(further)});
  EXPECT_EQ(facets, count_facets(plain, query, limit, {field_of(further)}));
  EXPECT_EQ(facets.further.at(0), plain_counts(matching(data().spans(), query, further), further, limit)) << further;
  EXPECT_THAT(plain.meta().served_by, ElementsAre("raw"));

  const PlainSpans spans = matching(data().spans(), query);
  EXPECT_EQ(facets.total, spans.size());
  for (size_t i = 0; i < kFacetKeys.size(); ++i) {
    const std::string key(kFacetKeys[i]);
    EXPECT_EQ(facets.counts[i], plain_counts(matching(data().spans(), query, key), key, limit)) << key;
  }
  check_percentiles(facets.durations.transform([](const Durations& all) { return all.percentiles; }), spans);
  if (spans.empty()) return;
  EXPECT_EQ(facets.durations->shortest, std::ranges::min(spans, {}, &PlainSpan::duration).duration);
  EXPECT_EQ(facets.durations->longest, std::ranges::max(spans, {}, &PlainSpan::duration).duration);
}

void check_points(const Points& points, const Buckets& buckets, const PlainSpans& spans) {
  std::map<Timestamp, PlainSpans> by_bucket;
  for (const PlainSpan& span : spans) by_bucket[align_down(span.start, buckets.step())].push_back(span);
  uint64_t total = 0;
  for (size_t i = 0; i < buckets.size(); ++i) {
    const PlainSpans& own = by_bucket[buckets.start(i)];
    EXPECT_EQ(points.at(i).count, own.size());
    EXPECT_EQ(points[i].errors,
              std::ranges::count(own, "true", [](const PlainSpan& span) { return span.get("error"); }));
    check_percentiles(points[i].percentiles, own);
    total += points[i].count;
  }
  EXPECT_EQ(total, spans.size());
}

TEST(Queries, TraceList) {
  for (uint64_t i = 0; i < kCases && !HasFailure(); ++i) check_trace_list(data().any_query());
}

TEST(Queries, Facets) {
  for (uint64_t i = 0; i < kCases && !HasFailure(); ++i) check_facets(data().any_query());
}

TEST(Queries, SpanList) {
  for (uint64_t i = 0; i < kCases && !HasFailure(); ++i) {
    const Question query = data().any_query();
    const Order order = data().pick({Order::kStart, Order::kDuration});
    const size_t limit = data().pick({1, 7, 400});
    SCOPED_TRACE(fmt::format("{} order={} limit={}", to_text(query), std::to_underlying(order), limit));
    const auto row = [&](Timestamp start, Duration duration, TraceId trace_id, SpanId span_id) {
      return std::tuple(order == Order::kStart ? unix_nanos(start) : duration.count(), trace_id.hex(), span_id.value,
                        -unix_nanos(start), -duration.count());
    };
    std::vector<decltype(row({}, {}, {}, {}))> expected;
    for (const PlainSpan& span : matching(data().spans(), query)) {
      expected.push_back(row(span.start, span.duration, span.trace_id, span.span_id));
    }
    std::ranges::sort(expected, std::greater());
    const bool has_more = expected.size() > 3 * limit;
    expected.resize(std::min(expected.size(), 3 * limit));

    for (const bool rollups : {true, false}) {
      decltype(expected) found;
      std::optional<SpanCursor> after;
      do {
        store::Reader read = reader(rollups);
        const SpanPage page = list_spans(read, query, order, limit, after);
        for (const StoredSpan& span : page.spans.spans()) {
          found.push_back(row(span.sent.start, span.sent.duration(), span.sent.trace_id, span.sent.span_id));
        }
        after = page.next;
      } while (after && found.size() < 3 * limit);
      EXPECT_EQ(found, expected);
      EXPECT_EQ(after.has_value(), has_more);
    }
  }
}

TEST(Queries, Timeseries) {
  for (uint64_t i = 0; i < kCases && !HasFailure(); ++i) {
    const Question query = data().any_query();
    const auto step = data().pick<std::optional<Duration>>({std::nullopt, 7min, 5min, 1h, 24h});
    const Buckets buckets(query.window, query.window == Window() ? std::nullopt : step);
    const auto key = data().pick<std::optional<std::string>>({std::nullopt, any_key(), any_key()});
    SCOPED_TRACE(
        fmt::format("{} step={} group_by={}", to_text(query), format_duration(buckets.step()), key.value_or("")));
    store::Reader fast = reader();
    store::Reader plain = reader(false);
    const Timeseries chart = chart_spans(fast, query, buckets, key.transform(field_of));
    EXPECT_EQ(chart, chart_spans(plain, query, buckets, key.transform(field_of)));

    const PlainSpans spans = matching(data().spans(), query);
    check_points(chart.points, buckets, spans);
    const ValueCounts largest = key ? plain_counts(spans, std::string(*key), 10) : ValueCounts();
    ASSERT_EQ(chart.series.size(), largest.size());
    for (size_t rank = 0; rank < largest.size(); ++rank) {
      EXPECT_EQ(chart.series[rank].value, largest[rank].value);
      PlainSpans own = spans;
      std::erase_if(own, [&](const PlainSpan& span) { return span.get(*key) != largest[rank].value; });
      check_points(chart.series[rank].points, buckets, own);
    }
  }
}

TEST(Queries, Breakdown) {
  for (uint64_t i = 0; i < kCases && !HasFailure(); ++i) {
    const Question query = data().any_query();
    std::vector<std::string> keys(1 + data().below(3));
    std::ranges::generate(keys, any_key);
    const auto order = static_cast<BreakdownOrder>(data().below(4));
    const size_t limit = data().pick({3, 1000});
    SCOPED_TRACE(fmt::format("{} by={} order={}", to_text(query), fmt::join(keys, ","), std::to_underlying(order)));

    std::map<std::vector<std::optional<std::string>>, PlainSpans> groups;
    for (const PlainSpan& span : matching(data().spans(), query)) {
      std::vector<std::optional<std::string>> values;
      values.reserve(keys.size());
      for (const std::string& key : keys)
        values.push_back(span.keys.contains(key) ? std::optional(span.get(key)) : std::nullopt);
      groups[values].push_back(span);
    }
    std::vector<query::Field> fields;
    std::ranges::transform(keys, std::back_inserter(fields), field_of);
    store::Reader fast = reader();
    store::Reader plain = reader(false);
    const Breakdown found = break_down(fast, query, fields, order, limit);
    EXPECT_EQ(found, break_down(plain, query, fields, order, limit));
    EXPECT_EQ(found.distinct, groups.size());
    EXPECT_EQ(found.rows.size(), std::min(limit, groups.size()));
    EXPECT_TRUE(std::ranges::is_sorted(found.rows, std::greater(), [&](const BreakdownRow& row) {
      return std::array<Uint128, 4>{row.count, row.errors, Uint128(row.percentiles.p95.count()),
                                    row.total_nanos}[std::to_underlying(order)];
    }));
    for (const BreakdownRow& row : found.rows) {
      const PlainSpans& own = groups[row.values];
      Uint128 total = 0;
      for (const PlainSpan& span : own) total += span.duration.count();
      EXPECT_EQ(row.count, own.size());
      EXPECT_EQ(row.errors, std::ranges::count(own, "true", [](const PlainSpan& span) { return span.get("error"); }));
      EXPECT_TRUE(row.total_nanos == total);
      check_percentiles(row.percentiles, own);
    }
  }
}

TEST(Queries, TakeAlternativesAcrossKeys) {
  for (uint64_t i = 0; i < kCases / 2 && !HasFailure(); ++i) {
    const Question one = data().any_query();
    const Question other{one.window, data().any_query().terms};
    SCOPED_TRACE(to_text(one) + " OR " + to_text(other));
    const SpanQuery either{one.window, {query::Any{{SpanQuery(one).filter, SpanQuery(other).filter}}}};
    const auto expected = std::ranges::count_if(
        data().spans(), [&](const PlainSpan& span) { return passes(span, one) || passes(span, other); });
    for (const bool rollups : {true, false}) {
      store::Reader read = reader(rollups);
      EXPECT_EQ(count_facets(read, either, 1).total, expected);
    }
  }
}

TEST(Queries, AreServedByTheCoarsestTiersThatFit) {
  const auto served_by = [](Duration from, Duration to, const Terms& terms = {}) {
    store::Reader read = reader();
    EXPECT_GT(count_facets(read, Question{{data().midnight() + from, data().midnight() + to}, terms}, 50).total, 0);
    return read.meta().served_by;
  };
  EXPECT_THAT(served_by(-24h, 24h), ElementsAre("facets_daily"));
  EXPECT_THAT(served_by(-5h, 7h), ElementsAre("facets_hourly", "latency_hourly"));
  EXPECT_THAT(served_by(-5h, 7h, {{.key = "name", .value = "query"}}), ElementsAre("facets_hourly"));
  EXPECT_THAT(served_by(-5min, 5min), ElementsAre("facets_5min", "latency_5min"));
  EXPECT_THAT(served_by(-1ns, 25h), ElementsAre("facets_daily", "facets_hourly", "latency_hourly", "raw"));
  EXPECT_THAT(served_by(-24h, 24h, {{.key = "attr.db", .value = "orders"}}), ElementsAre("facets_daily"));
  EXPECT_THAT(served_by(-24h, 24h, {{.key = "attr.pod", .value = "pod-1"}}),
              ElementsAre("resource_facets", "resource_latency"));
  EXPECT_THAT(served_by(-24h, 24h, {{.key = "min_duration", .value = "1ms"}}), ElementsAre("raw"));
}

TEST(Queries, FindWhatTheStoreHolds) {
  store::Reader read = reader();
  const Extent extent = find_extent(read).value();
  EXPECT_EQ(extent.first, std::ranges::min(data().spans(), {}, &PlainSpan::start).start);
  EXPECT_EQ(extent.last, std::ranges::max(data().spans(), {}, &PlainSpan::start).start);
  store::Reader empty(test_store(), fresh_tenant());
  EXPECT_FALSE(find_extent(empty));

  const auto containing = [](const std::string& key, const std::string& text) {
    return plain_counts(matching(data().spans(), {.terms = {{key, Term::Operator::kContains, text}}}), key, 5);
  };
  EXPECT_EQ(suggest_values(read, {}, "service", "c", 5), containing("service", "c"));
  EXPECT_EQ(suggest_values(read, {}, "attr.user.id", "U1", 5), containing("attr.user.id", "u1"));
  EXPECT_EQ(suggest_values(read, {}, "attr.zone", "", 5), containing("attr.zone", ""));
  EXPECT_THAT(suggest_keys(read, {}, "user", 5), ElementsAre(testing::Field(&ValueCount::value, "attr.user.id")));
}

TEST(Queries, StayRightWhenADayLacksItsRollups) {
  const auto alter = [](std::string_view verb) {
    std::vector<std::string> changes;
    for (const char* rollup : {"trace_summary", "facets_daily", "facets_hourly", "facets_5min", "latency_hourly",
                               "latency_5min", "resource_facets", "resource_latency"}) {
      changes.push_back(fmt::format("{} PROJECTION {} IN PARTITION '{}'", verb, rollup,
                                    format_time(data().midnight()).substr(0, 10)));
    }
    run_on_shards(fmt::format("ALTER TABLE span_rows {}", fmt::join(changes, ", ")));
    test_store().coverage().invalidate();
  };
  const Question whole_days{{data().midnight() - 24h, data().midnight() + 24h}};
  alter("CLEAR");
  for (uint64_t i = 0; i < kCases / 3 && !HasFailure(); ++i) {
    check_facets(i == 0 ? whole_days : data().any_query());
    check_trace_list(data().any_query());
  }
  store::Reader uncovered = reader();
  count_facets(uncovered, whole_days, 50);
  EXPECT_THAT(uncovered.meta().served_by, ElementsAre("facets_daily", "raw"));

  alter("MATERIALIZE");
  store::Reader covered = reader();
  count_facets(covered, whole_days, 50);
  EXPECT_THAT(covered.meta().served_by, ElementsAre("facets_daily"));
}

}  // namespace
}  // namespace spanfold::traces
