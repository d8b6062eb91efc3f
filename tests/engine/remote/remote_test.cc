#include "engine/remote/remote.h"

#include <future>
#include <thread>

#include <gmock/gmock.h>

#include "engine/rows.h"
#include "support/eventually.h"
#include "support/test_store.h"

namespace spanfold::engine {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(RemoteAddress, TakesSeveralHostsAndAnyPassword) {
  const RemoteAddress address = parse_remote_address("https://ada:p%2Fa@ss:w,rd@one,[::1]:9,two.example:443/traces\n");
  EXPECT_THAT(address.origins, ElementsAre("https://one:8443", "https://[::1]:9", "https://two.example:443"));
  EXPECT_EQ(address.user, "ada");
  EXPECT_EQ(address.password, "p/a@ss:w,rd");
  EXPECT_EQ(address.database, "traces");

  const RemoteAddress bare = parse_remote_address("http://one/");
  EXPECT_THAT(bare.origins, ElementsAre("http://one:8123"));
  EXPECT_EQ(bare.user + " " + bare.database, "default spanfold");
}

TEST(RemoteAddress, IsRefusedWithoutBeingQuoted) {
  for (const char* url :
       {"ada:secret@one", "tcp://ada:secret@one", "http://ada:secret", "http://one/?password=secret",
        "http://ada:secret@one,http://ada:secret@two", "http://ada:secret@one,", "http://one/secret-1"}) {
    EXPECT_THAT([&] { parse_remote_address(url); }, ThrowsMessage<Error>(Not(HasSubstr("secret")))) << url;
  }
}

class Remote : public testing::Test {
 protected:
  void SetUp() override {
    if (!on_clickhouse()) GTEST_SKIP() << "needs CLICKHOUSE_URL: see scripts/cluster";
  }

  static Engine& engine() { return test_store().engine(); }

  static bool is_running(std::string_view mark) {
    return query_text(fmt::format("SELECT count() FROM system.processes WHERE endsWith(query, '{}')", mark)) != "0";
  }
};

TEST_F(Remote, AnErrorAfterA200IsAFailureAndNeverOutput) {
  const Statement select{.sql = R"(
      SELECT number + throwIf(number = 1000000, 'too far') FROM numbers(2000000)
      SETTINGS max_block_size = 1000, max_threads = 1)"};
  RowReader rows;
  uint64_t next = 0;
  const auto consume = [&](std::string_view piece) { rows.feed(piece, [&](uint64_t n) { ASSERT_EQ(n, next++); }); };
  EXPECT_THAT([&] { engine().stream(select, consume); }, ThrowsMessage<Error>(HasSubstr("too far")));
  EXPECT_GT(next, 0);
  EXPECT_THAT([&] { engine().run(select); }, ThrowsMessage<Error>(HasSubstr("too far")));
}

TEST_F(Remote, TextThatLooksLikeAnErrorIsOutput) {
  const std::string text = "\r\n__exception__\r\n\r\nCode: 241. DB::Exception: no\r\n";
  const Statement select{.sql = "SELECT {text:String}", .params = Params().set("text", text), .format = "RawBLOB"};
  std::string streamed;
  engine().stream(select, [&](std::string_view piece) { streamed += piece; });
  EXPECT_EQ(streamed, text);
  EXPECT_EQ(engine().run(select).bytes, text);
}

TEST_F(Remote, ParametersOfAnySizeKeepEveryByteOnTheShards) {
  for (const size_t size : {256, 2'000'000}) {
    std::string text;
    while (text.size() < size) text += static_cast<char>(text.size());
    const Statement select{.sql =
                               "SELECT {text:String}, {texts:Array(String)}[1] FROM span_rows WHERE name IN "
                               "{texts:Array(String)} HAVING count() = 0",
                           .params = Params().set("text", text).set("texts", std::vector{text})};
    int rows = 0;
    RowReader().each(engine().run(select).bytes, [&](std::string_view plain, std::string_view nested) {
      EXPECT_TRUE(plain == text && nested == text) << size;
      ++rows;
    });
    EXPECT_EQ(rows, 1);
  }
}

constexpr std::string_view kEndless = "SELECT sum(sleep(0.05)) FROM numbers(1e6) SETTINGS max_block_size = 1";

TEST_F(Remote, CancellingEndsTheQueryOnTheServer) {
  const std::string mark = "-- " + fresh_tenant().name();
  const std::stop_source cancel;
  auto running = std::async(std::launch::async, [&, token = cancel.get_token()] {
    engine().run({.sql = fmt::format("{}, log_comment = '' {}", kEndless, mark), .cancel = token});
  });
  EXPECT_TRUE(eventually([&] { return is_running(mark) || running.wait_for(0s) == std::future_status::ready; }));
  cancel.request_stop();
  EXPECT_THAT([&] { running.get(); }, ThrowsMessage<Error>(HasSubstr("cancelled")));
  EXPECT_TRUE(eventually([&] { return !is_running(mark); }));
}

TEST_F(Remote, AQueryPastItsTimeSaysSo) {
  RemoteEngine hasty(test_store().options().remote, {.query_time = 200ms});
  const Statement select{.sql = std::string(kEndless), .workload = Workload::kQuery};
  EXPECT_THAT([&] { hasty.run(select); }, ThrowsMessage<Error>(HasSubstr("ran out of time")));
}

TEST_F(Remote, AStatementMayBeSilentForAsLongAsTheServerIsAtWorkOnIt) {
  EXPECT_EQ(query_text("SELECT sum(sleep(3)) + 1 FROM numbers(4) SETTINGS max_block_size = 1"), "1");
}

}  // namespace
}  // namespace spanfold::engine
