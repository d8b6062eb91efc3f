#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "engine/params.h"
#include "errors/fingerprint.h"
#include "model/filter.h"
#include "store/reader.h"

namespace spanfold::errors {

inline constexpr std::array<std::string_view, 13> kFilterKeys{"service",  "env",     "version", "browser", "url",
                                                              "user",     "type",    "source",  "state",   "q",
                                                              "trace_id", "span_id", "attr.KEY"};

// The SQL for a filter key's text. Throws kInvalid for a key that has none.
std::string text_of_key(const std::string& key, engine::Params& params);

// Which events a question is about: a window and filter terms, as SQL.
class Search {
 public:
  // Looks up the groups that terms on `state` stand for. Throws kInvalid for a value that a key can't have.
  Search(store::Reader& reader, Window window, const Terms& terms);

  Window window() const { return window_; }
  // Whether the terms are all on columns of the daily rollup.
  bool fits_rollup() const { return fits_rollup_; }

  // The terms' condition, and the same with the tenant and the window. Both need `params`.
  const std::string& filters() const { return filters_; }
  const std::string& where() const { return where_; }
  engine::Params params() const { return params_; }

 private:
  std::string condition_of(const Term& term);
  std::string words_condition(const Term& term);
  std::string state_condition(store::Reader& reader, const Terms& terms);

  Window window_;
  bool fits_rollup_ = true;
  engine::Params params_;
  std::string filters_;
  std::string where_;
};

}  // namespace spanfold::errors
