#include "engine/sql.h"

#include <algorithm>
#include <atomic>

#include <fmt/args.h>

#include "base/error.h"
#include "base/text.h"

namespace spanfold {

std::string Sql::unique_name() {
  static std::atomic<uint64_t> made = 0;
  return fmt::format("p{}", ++made);
}

Sql Sql::name(std::string_view name) {
  const auto fits = [](char c) { return c == '_' || is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); };
  if (name.empty() || !std::ranges::all_of(name, fits)) fail(Fault::kInternal, "{} is no name in SQL", excerpt(name));
  return {std::string(name), {}};
}

Sql& Sql::operator+=(const Sql& next) {
  text_ += next.text_;
  params_.adopt(next.params_, next.text_);
  return *this;
}

Sql compose(std::string_view text, std::initializer_list<SqlArgument> arguments) {
  fmt::dynamic_format_arg_store<fmt::format_context> texts;
  for (const auto& [piece, name] : arguments) {
    const fmt::string_view filling = piece.text();
    name != nullptr ? texts.push_back(fmt::arg(name, filling)) : texts.push_back(filling);
  }
  std::string filled = fmt::vformat(text, texts);
  engine::Params params;
  for (const SqlArgument& argument : arguments) params.adopt(argument.piece.params(), filled);
  return {std::move(filled), std::move(params)};
}

Sql join(std::span<const Sql> pieces, SqlLiteral separator) {
  Sql joined;
  for (const Sql& piece : pieces) {
    if (&piece != pieces.data()) joined += Sql(std::string(separator.text), {});
    joined += piece;
  }
  return joined;
}

Sql all_of(const std::vector<Sql>& conditions) {
  return conditions.empty() ? sql("true") : sql("(({}))", join(conditions, ") AND ("));
}

Sql any_of(const std::vector<Sql>& conditions) {
  return conditions.empty() ? sql("false") : sql("(({}))", join(conditions, ") OR ("));
}

}  // namespace spanfold
