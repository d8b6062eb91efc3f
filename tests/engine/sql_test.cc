#include "engine/sql.h"

#include "engine/rows.h"
#include "support/test_store.h"

namespace spanfold {
namespace {

std::string answer(const Sql& select) {
  std::string text;
  engine::RowReader().each(test_store().engine().run(select.statement()).bytes,
                           [&](std::string_view value) { text = value; });
  return text;
}

TEST(Sql, PiecesThatWereMadeApartKeepTheirOwnValues) {
  const Sql first = sql("{} || {}", "a", "{b}");
  const Sql second = sql("{} || toString({})", "'c", std::vector<int64_t>{-1, 2});
  EXPECT_EQ(answer(sql("SELECT {0} || {1} || {0}", first, second)), "a{b}'c[-1,2]a{b}");
}

TEST(Sql, AllOfNothingIsTrueAndAnyOfNothingIsFalse) {
  EXPECT_EQ(answer(sql("SELECT toString(({}, {}))", all_of({}), any_of({}))), "(true,false)");
}

TEST(Sql, RefusesANameThatIsNoIdentifier) {
  EXPECT_THROW(Sql::name("a, b"), Error);
  EXPECT_THROW(Sql::name(""), Error);
}

}  // namespace

}  // namespace spanfold
