#include "store/records.h"

#include "store/tables.h"
#include "support/test_store.h"

namespace spanfold::store {
namespace {

TEST(Records, AWriteWinsOverAnEarlierOneFromAClockThatIsAhead) {
  const Tenant tenant = fresh_tenant();
  const Timestamp tomorrow = now() + std::chrono::days(1);
  test_store().engine().run(sql("INSERT INTO {} (tenant, key, changed, body) SELECT {}, 'rule', {}, '1'",
                                Sql::name(kAlertRules.name), tenant.name(), tomorrow)
                                .statement());
  write_record(test_store(), tenant, kAlertRules, {"rule", 2});

  Reader reader(test_store(), tenant);
  EXPECT_EQ(find_record(reader, kAlertRules, "rule"), json::value(2));
}

TEST(Records, ASweepTakesARemovedRecordAndLeavesOneWhoseKeyHasTheSameShortHash) {
  const Tenant tenant = fresh_tenant();
  const std::string removed = "sbimlolfekdbcamff";
  const std::string kept = "smgniinocjjmacpmp";
  ASSERT_EQ(query_text(fmt::format("SELECT sipHash64('{}') = sipHash64('{}')", removed, kept)), "1");
  for (const auto& [key, body] : {std::pair(removed, "null"), std::pair(kept, "1")}) {
    test_store().engine().run(sql("INSERT INTO {} (tenant, key, changed, body) SELECT {}, {}, {}, {}",
                                  Sql::name(kAlertRules.name), tenant.name(), key, now() - std::chrono::days(1), body)
                                  .statement());
  }
  sweep_records(test_store(), kAlertRules);
  EXPECT_EQ(query_text(fmt::format("SELECT key FROM alert_rules WHERE tenant = '{}'", tenant.name())), kept);
}

}  // namespace
}  // namespace spanfold::store
