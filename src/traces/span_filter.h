#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "base/time.h"
#include "engine/params.h"
#include "model/filter.h"
#include "store/reader.h"

namespace spanfold::traces {

// Every key that spans can be filtered by.
inline constexpr auto kFilterKeys = std::to_array<std::string_view>(
    {"service", "name", "method", "http_status", "env", "namespace", "version", "kind", "error", "status", "root",
     "min_duration", "max_duration", "pid", "tid", "trace_id", "attr.KEY"});

// Those that are columns, in the span table and in the facet tiers.
inline constexpr std::span<const std::string_view> kColumnKeys = std::span(kFilterKeys).first(11);
// Those that the facets count.
inline constexpr std::span<const std::string_view> kFacetKeys = std::span(kFilterKeys).first(9);

bool is_column_key(std::string_view key);

// The spans that a question is about.
struct SpanQuery {
  Window window;
  Terms terms;
};

// A query's terms as SQL conditions. Each statement that uses them starts from a copy of `params()`.
class SpanFilter {
 public:
  // Asks the store what it can do without. A value that its key can't have is kInvalid.
  SpanFilter(store::Reader& reader, const SpanQuery& query);

  const engine::Params& params() const { return params_; }

  bool empty() const { return conditions_.empty(); }
  bool has(std::string_view key) const { return conditions_.contains(key); }
  bool has_only(std::span<const std::string_view> keys) const;
  // Whether it lets only a few named traces through, whose ticks it knows.
  bool names_traces() const { return names_traces_; }
  // The SETTINGS clause, if any, that suits a statement which reads the matching spans.
  std::string_view settings() const;

  std::string all() const { return except({}); }
  std::string only(std::span<const std::string_view> keys) const;
  std::string except(std::span<const std::string_view> keys) const;

 private:
  engine::Params params_;
  std::map<std::string, std::string, std::less<>> conditions_;  // By key.
  bool names_traces_ = false;
};

// The text that the terms on a key compare with, as an expression on the span table; '' when absent.
// `key` is a column key, `pid`, `tid` or `attr.KEY`.
std::string text_expression(std::string_view key, engine::Params& params);

}  // namespace spanfold::traces
