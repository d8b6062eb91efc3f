#include "store/rollups/part_filters.h"

#include "store/own_store.h"
#include "traces/layout/trace_summary.h"

namespace spanfold::store {
namespace {

class Filters : public OwnStore {
 protected:
  void SetUp() override {
    OwnStore::SetUp();
    if (store().is_shared()) GTEST_SKIP() << "only an embedded store has them";
    text("SYSTEM STOP MERGES span_rows");
  }

  size_t ticks_of(TraceId id) {
    Reader reader(store(), tenant);
    const std::vector<traces::Placement> places = traces::locate(reader, {&id, 1});
    return places.empty() ? 0 : places.front().ticks.size();
  }

  const std::array<TraceId, 1> stored_{{{7}}};
  const std::array<TraceId, 1> unknown_{{{1'000}}};
};

TEST_F(Filters, SkipOnlyPartsWithoutTheTrace) {
  add_spans(noon, 2'000);
  add_spans(noon - days(1), 2'000);
  store().part_filters().refresh({}, 1);
  EXPECT_THAT(store().part_filters().parts_without(stored_), IsEmpty());
  EXPECT_EQ(store().part_filters().parts_without(unknown_).size(), 2);
  EXPECT_EQ(ticks_of({7}), 2);
  EXPECT_THAT(store().part_filters().find_candidates(stored_, 1).ids, ElementsAre(TraceId{7}, TraceId{7}));
}

TEST_F(Filters, MissNothingInPartsThatTheyDontKnow) {
  add_spans(noon, 1);
  store().part_filters().refresh({}, 1);
  add_spans(noon + 1h, 2'000);
  text("SYSTEM START MERGES span_rows");
  text("OPTIMIZE TABLE span_rows FINAL");
  for (Uint128 id = 1; id <= 50; ++id) EXPECT_GE(ticks_of({id}), 1);
}

TEST_F(Filters, StayWithinTheirMemory) {
  add_spans(noon, 2'000);
  add_spans(noon + 1h, 1);
  PartFilters small(store().engine(), 100);
  small.refresh({}, 1);
  EXPECT_EQ(small.parts_without(unknown_).size(), 1);
}

}  // namespace
}  // namespace spanfold::store
