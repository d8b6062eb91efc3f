#include "store/upkeep/retention_setting.h"

#include "store/own_store.h"

namespace spanfold::store {
namespace {

// It holds the days of 3, 13 and 43 days ago, all written just now.
class RetentionSetting : public OwnStore {
 protected:
  void SetUp() override {
    OwnStore::SetUp();
    for (const int earlier : {0, 10, 40}) add_spans(noon - days(earlier), 1);
  }

  Duration chosen(const RetentionRequest& request, Duration later = 1s) {
    return choose_retention(store().engine(), request, now() + later);
  }

  static auto Refused(const std::string& words) { return ThrowsMessage<WrongCall>(HasSubstr(words)); }
};

TEST_F(RetentionSetting, AStoreWithoutOneKeepsAllThatItHolds) {
  EXPECT_EQ(chosen({}), days(44));
  EXPECT_EQ(chosen({}, days(100)), days(144));
  start_afresh();
  EXPECT_EQ(chosen({}), days(30));
}

TEST_F(RetentionSetting, AStoreWithoutOneIsJudgedAsAtItsLastWrite) {
  EXPECT_THAT([&] { chosen({days(30)}); }, Refused("drop 1 of the 3 stored days"));
  EXPECT_EQ(chosen({days(50)}, days(100)), days(50));
  EXPECT_THAT([&] { chosen({days(30)}, days(100)); }, Refused("drop 3 of the 3 stored days"));
}

TEST_F(RetentionSetting, OnlyDaysThatTheRememberedOneWouldKeepStopAStart) {
  write_retention(store().engine(), days(90));
  EXPECT_EQ(chosen({}), days(90));
  EXPECT_EQ(chosen({days(50)}), days(50));
  EXPECT_THAT([&] { chosen({30min}); }, Refused("30 minutes would drop 3 of the 3 stored days"));
  EXPECT_EQ(chosen({30min, /*drop_older=*/true}), 30min);
  EXPECT_EQ(chosen({days(90)}, days(60)), days(90));
  EXPECT_THAT([&] { chosen({days(70)}, days(60)); }, Refused("drop 1 of"));
}

}  // namespace
}  // namespace spanfold::store
