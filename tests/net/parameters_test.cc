#include "net/parameters.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/ids.h"
#include "net/paging.h"

namespace spanfold::net {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

auto Refuses(const std::string& cause) { return testing::ThrowsMessage<Error>(HasSubstr(cause)); }

TEST(Parameters, DecodesWhatClientsSend) {
  EXPECT_EQ(Parameters("q=a+b%2Bc%3d{d}=e").text("q"), "a b+c={d}=e");
  EXPECT_EQ(Parameters("q=100%&r=%zz%4").text("q"), "100%");
  EXPECT_EQ(Parameters("q=100%&r=%zz%4").text("r"), "%zz%4");
  EXPECT_EQ(Parameters("q=%00%FF").text("q"), std::string("\0\uFFFD", 4));
  EXPECT_EQ(Parameters("&&q=&").text("q"), std::nullopt);
}

TEST(Parameters, RefusalsNameTheParameter) {
  EXPECT_THAT([] { Parameters("step=5").duration("step"); }, Refuses("`step`"));
  EXPECT_THAT([] { Parameters("a=1&a=2").text("a"); }, Refuses("`a` is given 2 times"));
  EXPECT_THAT([] { Parameters("n=11").integer("n", 1, 10); }, Refuses("from 1 to 10"));
  EXPECT_THAT([] { Parameters("rollups=no").rollups(); }, Refuses("on, off"));
  EXPECT_THAT([] { Parameters("from=2026-02-02&to=2026-02-01").window(); }, Refuses("is after `to`"));

  Parameters parameters("form=now");
  parameters.window();
  EXPECT_THAT([&] { parameters.finish(); }, Refuses("use one of from, to"));
}

TEST(Parameters, WindowsFillTheirDefaults) {
  EXPECT_EQ(Parameters("").window().length(), 1h);
  EXPECT_EQ(Parameters("from=now-2h&to=now").window().length(), 2h);
  EXPECT_EQ(Parameters("").window(kAllTime), Window());
  EXPECT_EQ(Parameters("to=7200").window(), (Window{Timestamp(1h), Timestamp(2h)}));
  EXPECT_EQ(Parameters("to=60").window().from, kEarliest);
  EXPECT_EQ(Parameters("from=1970-01-01T05:00:00+02:00").window().from, Timestamp(3h));
}

TEST(Parameters, TermsKeepTheirOperators) {
  using enum Term::Operator;
  constexpr std::array<std::string_view, 2> kKeys{"name", "attr.KEY"};
  Parameters parameters("name!=a&name%7E=b&attr.user.id=&other=c");
  EXPECT_THAT(parameters.terms(kKeys), ElementsAre(FieldsAre("name", kDiffers, "a"), FieldsAre("name", kContains, "b"),
                                                   FieldsAre("attr.user.id", kEquals, "")));
  EXPECT_THAT([&] { parameters.finish(); }, Refuses("other"));
}

Paging paging_of(const std::string& query) {
  Parameters parameters(query);
  return Paging(parameters);
}

TEST(Paging, CursorPinsTheWindowAndTheKey) {
  const Paging first = paging_of("from=now-5m");
  EXPECT_FALSE(first.after<Timestamp>());
  const Paging second = paging_of("from=now-5m&limit=7&cursor=" + first.cursor(Timestamp(5ns), TraceId{~Uint128()}));
  EXPECT_EQ(second.window(), first.window());
  EXPECT_EQ(second.limit(), 7);
  EXPECT_TRUE((second.after<Timestamp, TraceId>()) == std::tuple(Timestamp(5ns), TraceId{~Uint128()}));
}

TEST(Paging, RefusesACursorOfAnotherList) {
  const std::string cursor = paging_of("sort=duration").cursor(int64_t{1});
  EXPECT_THAT([&] { paging_of("cursor=" + cursor); }, Refuses("`cursor`"));
  EXPECT_THAT([&] { paging_of("sort=duration&cursor=" + cursor).after<TraceId>(); }, Refuses("`cursor`"));
  for (size_t length = 1; length < cursor.size(); ++length) {
    EXPECT_THAT([&] { paging_of("sort=duration&cursor=" + cursor.substr(0, length)); }, Refuses("`cursor`"));
  }
}

}  // namespace
}  // namespace spanfold::net
