#include "errors/grouping/mask.h"

#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "support/seed.h"

namespace spanfold::errors {
namespace {

// Each row is one fault, and no two rows are.
const std::vector<std::vector<std::string>> kFaults{
    {"order 17 not found", "order 550e8400-e29b-41d4-a716-446655440000 not found", "order ord_9XkQ2 not found",
     "order #-3 not found", "order 'blue shoes' not found", "order deadbeef not found"},
    {"order 17 not paid"},
    {"connect ECONNREFUSED 10.0.0.1:5432", "connect ECONNREFUSED [fe80::1c:ab]:80", "connect ECONNREFUSED localhost:1",
     "connect ECONNREFUSED db.shop.internal:5432"},
    {"connect ETIMEDOUT 10.0.0.1:5432"},
    {"GET https://a.example/x?q=red&page=2 failed", "GET http://b.example/ failed", "GET /cart/items?sort=new failed"},
    {"cannot open /var/data/a.db", "cannot open C:\\Users\\ada\\b.db", "cannot open report.pdf", "cannot open ./x"},
    {"expired at 2026-01-02T03:04:05.678Z", "expired at Fri, 25 Dec 2026 23:09:09 GMT", "expired at 3:04 PM"},
    {"timed out after 1.5 s", "timed out after 300ms", "timed out after 2 minutes"},
    {"no mailbox for ada@shop.example", "no mailbox for bob+news@mail.example"},
    {"Invalid password for user ada from 10.1.1.1", "Invalid password for user root from 10.1.1.2"},
    {"Unknown user: ada", "Unknown user (bob)", "Unknown user 17"},
    {"can't save user: forbidden"},
    {"can't save user: timeout"},
    {"pod cart-xkqzp was evicted", "pod cart-7d9f8 was evicted"},
    {"bad session AbEdIfGoUjKaMnOp", "bad session Ab3dIfGoUjKaMnOp"},
    {"bad session getUserById"},
    {"can't start shop.Cart@1b6d3586", "can't start shop.Cart@fa4"},
    {"can't start shop.Mailer@1b6d3586"},
    {"Minified React error #418; visit https://react.dev/errors/418"},
    {"Minified React error #423; visit https://react.dev/errors/423"},
    {"query failed: ORA-00942"},
    {"query failed: ORA-01017"},
    {"user profile not found"},
    {"user token not found"},
    {"Request failed with status code 400"},
    {"Request failed with status code 409"},
    {"Request failed with status code 504"},
    {"Request failed with status code 9001", "Request failed with status code 42"},
    {"upstream said HTTP 502"},
    {"upstream said HTTP 503"},
    {"upstream said HTTP/1.1 502"},
    {"upstream said HTTP/1.1 503"},
    {R"({"status":500,"id":"a"})", R"({"status":500,"id":"b"})"},
    {R"({"status":404,"id":"a"})"},
    {"duplicate key violates constraint \"users_pkey\" Key (name)=(Ada Lovelace)",
     "duplicate key violates constraint \"users_pkey\" Key (name)=(Bob)"},
    {"duplicate key violates constraint \"orders_pkey\" Key (name)=(Bob)"},
    {"'NoneType' object has no attribute 'total'"},
    {"'NoneType' object has no attribute 'items'"},
    {"sync failed shard=east reason=timeout", "sync failed shard=west reason=timeout"},
    {"sync failed shard=east reason=denied"},
    {"lost 1 row", "lost 25 rows"},
    {"unknown ids [1]", "unknown ids [1, 2, 3]"},
    {"can't reach 'a', won't retry", "can't reach 'b c', won't retry"},
    {"invalid utf8"},
    {"invalid base64"},
    {"订单123不存在", "订单98765不存在"},
    {"用户123不存在"},
};

TEST(Mask, JoinsOneFaultAndKeepsOthersApart) {
  std::set<std::string> seen;
  for (const auto& messages : kFaults) {
    for (const std::string& message : messages) EXPECT_EQ(mask(message), mask(messages[0])) << message;
    EXPECT_TRUE(seen.insert(mask(messages[0])).second) << messages[0];
  }
}

TEST(Mask, KeepsTheWording) {
  EXPECT_EQ(mask("order 7f3a timed out after 1.5 s (status 504)"), "order * timed out after * status 504");
  EXPECT_EQ(mask(""), "");
}

TEST(Mask, TakesAnyBytes) {
  setenv("RC_PARAMS", fmt::format("seed={}", test_seed()).c_str(), /*replace=*/1);
  EXPECT_TRUE(rc::check([](const std::string& bytes) { RC_ASSERT(mask(bytes).size() <= 3 * bytes.size()); }));
}

// A search that started over at each of these would not end.
TEST(Mask, GetsThroughMegabytesOfUnclosedMarks) {
  for (const std::string piece : {" 'a", "=(", "“", "/", "1.", "\\\"", "a://"}) {
    std::string message;
    while (message.size() < 1'000'000) message += piece;
    EXPECT_LT(mask(message).size(), 1000) << piece;
  }
}

}  // namespace
}  // namespace spanfold::errors
