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

}  // namespace
}  // namespace spanfold::store
