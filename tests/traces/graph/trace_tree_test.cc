#include "traces/graph/trace_tree.h"

#include <deque>
#include <numeric>
#include <random>

#include <gmock/gmock.h>

#include "support/seed.h"
#include "traces/graph/critical_path.h"
#include "traces/graph/logical_clock.h"

namespace spanfold::traces {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

struct Sketch {
  uint64_t id;
  uint64_t parent;
  int64_t start;
  int64_t end;
  std::string_view thread;
  SpanKind kind = SpanKind::kInternal;
  std::string_view service = "shop";
};

// Holds spans in the order of `precedes`, with their tree.
struct Drawn {
  explicit Drawn(const std::vector<Sketch>& sketches) {
    for (const Sketch& sketch : sketches) {
      const Attribute& thread = threads.emplace_back(Attribute{"thread.id", {ValueType::kInt, sketch.thread}});
      spans.push_back({.sent = {.span_id = {sketch.id},
                                .parent_span_id = {sketch.parent},
                                .kind = sketch.kind,
                                .start = from_unix_nanos(sketch.start),
                                .end = from_unix_nanos(sketch.end),
                                .attributes = {&thread, sketch.thread.empty() ? 0U : 1U}},
                       .origin = &origin,
                       .service = sketch.service});
    }
    std::ranges::sort(spans, precedes);
    tree = build_tree(spans);
  }

  std::vector<int64_t> clocks() const { return logical_clocks(spans, tree); }

  std::vector<int64_t> critical() const {
    std::vector<int64_t> nanos;
    for (const Duration time : critical_times(spans, tree)) nanos.push_back(time.count());
    return nanos;
  }

  Origin origin;
  std::deque<Attribute> threads;
  std::vector<StoredSpan> spans;
  Tree tree;
};

auto warns(Warning::Code code, uint64_t id) {
  return testing::AllOf(Field(&Warning::code, code), Field(&Warning::span_id, SpanId{id}));
}

TEST(TraceTree, MarksAMissingParentAndStillFindsTheRoot) {
  const Drawn trace({{2, 99, 0, 5}, {1, 0, 10, 20}, {3, 2, 11, 12}});
  EXPECT_EQ(trace.tree.root, 1);
  EXPECT_THAT(trace.tree.depths, ElementsAre(0, 0, 1));
  EXPECT_THAT(trace.tree.warnings, ElementsAre(warns(Warning::Code::kMissingParent, 2)));
  EXPECT_THAT(trace.critical(), ElementsAre(0, 10, 0));
}

TEST(TraceTree, CutsACycleAboveItsEarliestSpan) {
  const Drawn trace({{4, 3, 0, 1}, {2, 1, 1, 9}, {3, 2, 2, 9}, {1, 3, 3, 9}, {5, 5, 4, 9}});
  EXPECT_THAT(trace.tree.depths, ElementsAre(2, 0, 1, 2, 0));
  EXPECT_THAT(trace.tree.warnings, ElementsAre(warns(Warning::Code::kCycle, 2), warns(Warning::Code::kCycle, 5)));
}

TEST(TraceTree, PutsAServerUnderTheClientWhoseIdItShares) {
  const Drawn trace({{1, 0, 0, 100},
                     {2, 1, 9, 80, "", SpanKind::kServer, "cart"},
                     {2, 1, 10, 90, "", SpanKind::kClient},
                     {3, 2, 20, 30, "", SpanKind::kInternal, "cart"}});
  EXPECT_THAT(trace.tree.depths, ElementsAre(0, 2, 1, 3));
  EXPECT_THAT(trace.tree.warnings, IsEmpty());
}

TEST(TraceTree, KeepsTwoSpansWithOneIdAndGivesEachItsChild) {
  const Drawn trace({{1, 0, 0, 100}, {2, 1, 10, 20}, {3, 2, 11, 12}, {2, 1, 50, 60}, {4, 2, 51, 52}});
  EXPECT_THAT(trace.tree.parents, ElementsAre(std::nullopt, 0, 1, 0, 3));
  EXPECT_THAT(trace.tree.warnings, ElementsAre(warns(Warning::Code::kDuplicateSpanId, 2)));
}

TEST(LogicalClock, FollowsParentsAndThreads) {
  EXPECT_THAT(
      Drawn({{1, 0, 0, 99, "7"}, {2, 1, 1, 2, "7"}, {3, 1, 3, 4, "7"}, {4, 1, 5, 6, "8"}, {5, 1, 7, 8}}).clocks(),
      ElementsAre(1, 2, 3, 2, 2));
}

TEST(LogicalClock, IgnoresAThreadThatWouldPutAChildBeforeItsParent) {
  EXPECT_THAT(Drawn({{2, 1, 0, 5, "7"}, {1, 0, 1, 9, "7"}, {3, 1, 6, 7, "7"}}).clocks(), ElementsAre(2, 1, 2));
}

TEST(LogicalClock, IsTheSendersOnlyWhenEverySpanHasOne) {
  Drawn trace({{1, 0, 0, 9, "40"}, {2, 1, 1, 2, "30"}});
  trace.threads[0].key = "logical_clock";
  EXPECT_THAT(trace.clocks(), ElementsAre(1, 2));
  trace.threads[1].key = "logical_clock";
  EXPECT_THAT(trace.clocks(), ElementsAre(40, 30));
}

TEST(CriticalPath, EntersTheChildThatFinishedLastAndClipsIt) {
  const Drawn trace({{1, 0, 0, 100},
                     {2, 1, 10, 30},
                     {3, 1, 20, 70},   // Still running when span 4 starts.
                     {4, 1, 50, 120},  // Outlasts the root.
                     {5, 4, 90, 110},
                     {6, 1, 200, 300}});
  EXPECT_THAT(trace.critical(), ElementsAre(30, 20, 0, 40, 10, 0));
}

TEST(TraceTree, TakesAnyDepth) {
  std::vector<Sketch> chain;
  for (int64_t i = 1; i <= 100'000; ++i) chain.push_back({uint64_t(i), uint64_t(i - 1), -i, 1, "7"});
  const Drawn trace(chain);
  EXPECT_EQ(trace.tree.depths.front(), 99'999);
  EXPECT_EQ(trace.clocks().front(), 100'000);
  EXPECT_EQ(trace.critical().front(), 2);
}

TEST(TraceTree, RandomParentsGiveAForestInCausalOrder) {
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < 2000; ++round) {
    std::vector<Sketch> sketches(1 + random() % 12);
    for (Sketch& sketch : sketches) {
      const auto start = static_cast<int64_t>(random() % 20);
      sketch = {1 + random() % 10,
                random() % 10,
                start,
                start + static_cast<int64_t>(random() % 20),
                std::array{"", "1", "1", "2"}[random() % 4],
                SpanKind(random() % 3)};
    }
    const Drawn trace(sketches);
    const std::vector<int64_t> clocks = trace.clocks();
    const std::vector<int64_t> critical = trace.critical();
    for (size_t i = 0; i < sketches.size(); ++i) {
      const std::optional<size_t> parent = trace.tree.parents[i];
      ASSERT_EQ(trace.tree.depths[i], parent ? trace.tree.depths[*parent] + 1 : 0) << "round " << round;
      ASSERT_GT(clocks[i], parent ? clocks[*parent] : 0) << "round " << round;
      ASSERT_GE(critical[i], 0);
    }
    ASSERT_EQ(std::reduce(critical.begin(), critical.end()), trace.spans[trace.tree.root].sent.duration().count());
  }
}

}  // namespace
}  // namespace spanfold::traces
