#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "engine/params.h"

namespace spanfold {

// How many ids or keys one statement may list. They travel in its text, and Keeper takes a mutation of up to 1 MiB.
inline constexpr size_t kMostListedValues = 20'000;

// SQL as the program's source has it. Nothing that is made at run time converts to this.
struct SqlLiteral {
  consteval SqlLiteral(const char* literal) : text(literal) {}
  consteval SqlLiteral(std::string_view literal) : text(literal) {}

  std::string_view text;
};

// A piece of SQL with the values that it binds, so any two can be joined. Make one with `sql`, below.
class Sql {
 public:
  Sql() = default;
  // For a whole statement that names its own placeholders.
  Sql(std::string text, engine::Params params) : text_(std::move(text)), params_(std::move(params)) {}

  // A placeholder, of the ClickHouse type that suits the value.
  template <typename Value>
  static Sql value(const Value& value) {
    return typed(type_of<Value>(), value);
  }
  template <typename Value>
  static Sql typed(std::string_view type, const Value& value) {
    const std::string name = unique_name();
    return {'{' + name + ':' + std::string(type) + '}', engine::Params().set(name, value)};
  }
  // A column or a function, by a name of Spanfold's own.
  static Sql name(std::string_view name);
  // For the places that take only a literal, such as an aggregate's parameter.
  static Sql number(uint64_t number) { return {std::to_string(number), {}}; }

  const std::string& text() const { return text_; }
  const engine::Params& params() const { return params_; }
  engine::Statement statement(engine::Workload workload = engine::Workload::kMaintenance,
                              std::stop_token cancel = {}) const {
    return {text_, params_, workload, std::move(cancel)};
  }

  Sql& operator+=(const Sql& next);

 private:
  static std::string unique_name();

  template <typename Value>
  static std::string type_of() {
    if constexpr (std::convertible_to<Value, std::string_view>) {
      return "String";
    } else if constexpr (std::ranges::range<Value>) {
      return "Array(" + type_of<std::ranges::range_value_t<Value>>() + ")";
    } else if constexpr (requires { typename Value::second_type; }) {
      return "Tuple(" + type_of<typename Value::first_type>() + ", " + type_of<typename Value::second_type>() + ")";
    } else if constexpr (std::floating_point<Value>) {
      return "Float64";
    } else {
      const bool is_signed = std::is_signed_v<Value> || std::same_as<Value, Timestamp> || std::same_as<Value, Duration>;
      return (is_signed ? "Int" : "UInt") + std::to_string(8 * sizeof(Value));
    }
  }

  std::string text_;
  engine::Params params_;
};

// What fills a `{}` of `sql`: a piece of SQL, or any other value, which is bound.
struct SqlArgument {
  SqlArgument(Sql piece) : piece(std::move(piece)) {}
  template <typename Value>
  SqlArgument(const Value& value) : piece(Sql::value(value)) {}

  Sql piece;
  const char* name = nullptr;
};

// Fills `{name}` instead.
inline SqlArgument named(const char* name, SqlArgument argument) {
  argument.name = name;
  return argument;
}

Sql compose(std::string_view text, std::initializer_list<SqlArgument> arguments);

//   const Sql slow = sql("duration > {}", floor);
//   sql("SELECT count() FROM {} LIMIT {}", reader.from(table, slow), 10);
template <typename... Arguments>
Sql sql(SqlLiteral text, const Arguments&... arguments) {
  return compose(text.text, {SqlArgument(arguments)...});
}

Sql join(std::span<const Sql> pieces, SqlLiteral separator);
// Joined by AND or OR, in parentheses. An empty list gives `true` for the first and `false` for the second.
Sql all_of(const std::vector<Sql>& conditions);
Sql any_of(const std::vector<Sql>& conditions);

}  // namespace spanfold
