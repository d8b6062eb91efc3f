#include "query/filters.h"

#include <array>

#include <gmock/gmock.h>

#include "base/error.h"
#include "query/render.h"

namespace spanfold::query {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array<std::string_view, 3> kColors{"red", "green", "grey"};
constexpr auto kKeys = std::to_array<Key>({
    {"name"},
    {.name = "color", .type = Key::Type::kChoice, .values = kColors},
    {"min_age", Key::Type::kFloor, "age"},
    {"id", Key::Type::kSpanId},
    {"attr.KEY", Key::Type::kAttribute},
});

Predicate parsed(std::initializer_list<std::string_view> texts) {
  Terms terms;
  for (const std::string_view text : texts) terms.push_back(Term::parse(text).value());
  return parse_filters(terms, kKeys);
}

TEST(Filters, RepeatsOfAKeyAreAlternativesAndAllElseMustHold) {
  const Predicate filter = parsed({"name=a", "color!=red", "name=b", "min_age=1s", "attr.name~=x"});
  EXPECT_EQ(conjuncts_of(filter).size(), 4);
  EXPECT_EQ(required_values(filter, {"name"}), (std::vector<Operand>{"a", "b"}));
  EXPECT_THAT(required_values(filter, {"color"}), testing::IsEmpty());
  EXPECT_EQ(fields_of(filter), (std::set<Field>{{"age"}, {"color"}, {"name"}, {"name", true}}));
}

TEST(Filters, AChoiceIsSettledWithoutTheStore) {
  EXPECT_EQ(required_values(parsed({"color~=GRE"}), {"color"}), (std::vector<Operand>{"green", "grey"}));
}

TEST(Filters, WhatIsNotUnderstoodIsRefusedWithItsCause) {
  EXPECT_THAT([] { parsed({"colour=red"}); }, ThrowsMessage<Error>(HasSubstr("no filter key")));
  EXPECT_THAT([] { parsed({"color=blue"}); }, ThrowsMessage<Error>(HasSubstr("red, green, grey")));
  EXPECT_THAT([] { parsed({"min_age=5"}); }, ThrowsMessage<Error>(HasSubstr("unit")));
  EXPECT_THAT([] { parsed({"name>=5"}); }, ThrowsMessage<Error>(HasSubstr("no numbers")));
  for (const char* text : {"attr.size>big", "attr.size<=", "attr.size>nan", "attr.size>5s"}) {
    EXPECT_THAT([&] { parsed({text}); }, ThrowsMessage<Error>(HasSubstr("with a number"))) << text;
  }
  EXPECT_THAT([] { parsed({"id=xyz"}); }, ThrowsMessage<Error>(HasSubstr("hex")));
}

TEST(Filters, NoValueIsWrittenIntoTheSql) {
  const Sql condition = render(parsed({"name=x' OR 1", "attr.k'ey~=--"}), [](const query::Test& test) {
    return render(test,
                  test.field.is_attribute ? attribute_column(test.field.name) : Column{Sql::name(test.field.name)});
  });
  EXPECT_THAT(condition.text(), testing::Not(testing::ContainsRegex("x'|k'ey|--")));
}

}  // namespace

}  // namespace spanfold::query
