#include "query/traceql/metric_parser.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "query/traceql/typing.h"

namespace spanfold::traceql {
namespace {

using Function = Aggregation::Function;

// In the order of Function.
constexpr auto kFunctions =
    std::to_array<std::string_view>({"rate", "count_over_time", "min_over_time", "max_over_time", "sum_over_time",
                                     "avg_over_time", "quantile_over_time", "histogram_over_time"});

constexpr size_t kMostKeys = 5;
constexpr size_t kMostLevels = 20;
constexpr int64_t kMostContrastedValues = 1'000;

int64_t parse_integer(Lexer& lexer, int64_t least, int64_t most) {
  const auto* integer = lexer.peek().literal.as<int64_t>();
  if (integer == nullptr || *integer < least || *integer > most)
    lexer.refuse_next(fmt::format("an integer from {} to {}", least, most));
  return std::get<int64_t>(lexer.take().literal.held);
}

std::vector<double> parse_levels(Lexer& lexer) {
  std::vector<double> levels;
  do {
    lexer.expect(",");
    const std::optional<long double> level = lexer.peek().literal.number();
    if (!level || *level > 1) lexer.refuse_next("a quantile from 0 to 1");
    if (levels.size() == kMostLevels) lexer.refuse_next(fmt::format("at most {} quantiles", kMostLevels));
    levels.push_back(static_cast<double>(*level));
    lexer.take();
  } while (lexer.at(","));
  return levels;
}

Contrast parse_contrast(Lexer& lexer, ExpressionParser& expressions, const Stage& spans) {
  lexer.expect("(");
  Contrast contrast{spans, parse_filter(lexer, expressions)};
  if (lexer.take_if(",")) contrast.values = parse_integer(lexer, 1, kMostContrastedValues);
  if (lexer.take_if(",")) {
    const int64_t after = parse_integer(lexer, 0, unix_nanos(kLatest));
    lexer.expect(",");
    const int64_t last = parse_integer(lexer, after == 0 ? 0 : after + 1, unix_nanos(kLatest));
    if (last > 0) contrast.window = {from_unix_nanos(after + 1), from_unix_nanos(last + 1)};
  }
  lexer.expect(")");
  return contrast;
}

}  // namespace

std::optional<Metric> parse_metric_function(Lexer& lexer, ExpressionParser& expressions, const Stage& spans) {
  if (lexer.take_if("compare")) return Metric{parse_contrast(lexer, expressions, spans)};
  const auto* name = std::ranges::find(kFunctions, lexer.peek().text);
  if (name == kFunctions.end()) return std::nullopt;

  Aggregation aggregation{spans, static_cast<Function>(name - kFunctions.begin()), std::string(lexer.take().text)};
  lexer.expect("(");
  if (aggregation.function > Function::kCount) {
    const size_t offset = lexer.peek().offset;
    const Type type = aggregation.argument.emplace(expressions.field()).type();
    if (type != Type::kNumber && type != Type::kAny) lexer.refuse(offset, "this takes a number, such as duration");
  }
  if (aggregation.function == Function::kQuantile) aggregation.levels = parse_levels(lexer);
  lexer.expect(")");
  if (const size_t offset = lexer.peek().offset; lexer.take_if("by")) {
    aggregation.by = expressions.fields();
    if (aggregation.by.size() > kMostKeys) lexer.refuse(offset, fmt::format("`by` takes at most {} fields", kMostKeys));
  }
  return Metric{std::move(aggregation)};
}

std::optional<Metric> parse_extremes(Lexer& lexer, const Metric& metric) {
  if (!lexer.at("topk") && !lexer.at("bottomk")) return std::nullopt;
  TopK extremes{.metric = std::make_shared<const Metric>(metric), .are_highest = lexer.take().text == "topk"};
  lexer.expect("(");
  extremes.count = parse_integer(lexer, 1, 1'000'000);
  lexer.expect(")");
  return Metric{extremes};
}

Stage parse_filter(Lexer& lexer, ExpressionParser& expressions) {
  lexer.expect("{");
  const size_t offset = lexer.peek().offset;
  Expression condition = lexer.at("}") ? Expression() : expressions.expression();
  if (!lexer.take_if("}")) lexer.refuse_next("an operator or `}`");
  return {Filter{expressions.checked(offset, [&] { return as_condition(std::move(condition)); })}};
}

}  // namespace spanfold::traceql
