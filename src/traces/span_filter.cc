#include "traces/span_filter.h"

#include <algorithm>
#include <vector>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"
#include "model/span.h"
#include "traces/span_tiers.h"
#include "traces/trace_summary.h"

namespace spanfold::traces {
namespace {

using Operator = Term::Operator;
using Keys = std::span<const std::string_view>;

bool is_among(std::string_view key, Keys keys) { return std::ranges::find(keys, key) != keys.end(); }

std::string joined(const std::vector<std::string>& conditions, std::string_view conjunction) {
  return conditions.empty() ? "true" : fmt::format("({})", fmt::join(conditions, conjunction));
}

// The attribute that a key stands for, if any.
std::optional<std::string_view> attribute_behind(const Term& term) {
  if (term.key == "pid") return "process.pid";
  if (term.key == "tid") return "thread.id";
  return term.attribute_key();
}

// Empty for a key that may have any value.
Keys possible_values(std::string_view key) {
  static constexpr std::array<std::string_view, 2> kTruths{"true", "false"};
  if (key == "kind") return kKindNames;
  if (key == "status") return kStatusNames;
  return key == "error" || key == "root" ? Keys(kTruths) : Keys();
}

std::string attribute_text(const std::string& name) {
  return fmt::format("if(mapContains(attributes, {0}), attributes[{0}], JSONExtractString(resource, {0}, 2))", name);
}

TraceId trace_id_in(const Term& term) {
  if (const auto id = parse_trace_reference(term.value)) return *id;
  fail(Fault::kInvalid, "trace_id must be up to 32 hex digits or a traceparent, not {}", excerpt(term.value));
}

// Writes the condition of one term, with `!=` read as `=`.
class TermWriter {
 public:
  TermWriter(store::Reader& reader, Window window, engine::Params& params)
      : reader_(reader), window_(window), params_(params) {}

  std::string match(const Term& term) {
    if (term.key == "min_duration" || term.key == "max_duration") return match_duration(term);
    if (term.key == "trace_id") return match_trace_id(term);
    if (const auto attribute = attribute_behind(term)) return match_attribute(term, *attribute);
    if (is_column_key(term.key)) return match_column(term);
    fail(Fault::kInvalid, "{} is no filter key: use {}", excerpt(term.key), fmt::join(kFilterKeys, ", "));
  }

 private:
  std::string match_text(const Term& term, std::string_view expression) {
    const std::string value = params_.bind("String", term.value);
    return term.op == Operator::kContains ? fmt::format("positionCaseInsensitiveUTF8({}, {}) > 0", expression, value)
                                          : fmt::format("{} = {}", expression, value);
  }

  std::string match_column(const Term& term) {
    const Keys possible = possible_values(term.key);
    if (possible.empty() || term.op == Operator::kContains) return match_text(term, text_expression(term.key, params_));
    const std::string value = to_lower(term.value);
    if (!is_among(value, possible)) {
      fail(Fault::kInvalid, "{} must be one of {}, not {}", term.key, fmt::join(possible, ", "), excerpt(term.value));
    }
    return fmt::format("{} = {}", term.key, params_.bind("String", value));
  }

  std::string match_duration(const Term& term) {
    const std::optional<Duration> bound = parse_duration(term.value);
    if (term.op != Operator::kEquals || !bound) {
      fail(Fault::kInvalid, "{0} takes = and a duration with its unit, as in {0}=250ms", term.key);
    }
    return fmt::format("duration {} {}", term.key == "min_duration" ? ">=" : "<=", params_.bind("Int64", *bound));
  }

  std::string match_trace_id(const Term& term) {
    if (term.op == Operator::kContains) return match_text(term, "hex(reverse(reinterpretAsFixedString(trace_id)))");
    return fmt::format("trace_id = {}", params_.bind("UInt128", trace_id_in(term)));
  }

  std::string match_attribute(const Term& term, std::string_view attribute) {
    const std::string name = params_.bind("String", attribute);
    // The index on attribute values serves only the short form.
    const bool in_resources = may_be_in_resources(attribute);
    if (!term.value.empty()) {
      return match_text(term, in_resources ? attribute_text(name) : fmt::format("attributes[{}]", name));
    }
    return fmt::format("((mapContains(attributes, {0}) OR JSONHas(resource, {0})) AND {1})", name,
                       match_text(term, attribute_text(name)));
  }

  bool may_be_in_resources(std::string_view attribute) {
    if (!reader_.uses_rollups()) return true;
    const auto [known, is_new] = in_resources_.try_emplace(std::string(attribute), false);
    if (!is_new) return known->second;

    engine::Params params;
    params.set("attribute", attribute);
    const std::string sql =
        select_span_tiers(reader_, whole_buckets(window_, kResourceTier.width), std::span(&kResourceTier, 1), params,
                          "SELECT 1 FROM $rollup WHERE $where AND JSONHas(resource, {attribute:String}) LIMIT 1",
                          "SELECT 1 FROM spans WHERE $where AND JSONHas(resource, {attribute:String}) LIMIT 1");
    reader_.select(sql, params, [&found = known->second](uint8_t) { found = true; });
    return known->second;
  }

  store::Reader& reader_;
  Window window_;
  engine::Params& params_;
  std::map<std::string, bool> in_resources_;
};

}  // namespace

bool is_column_key(std::string_view key) { return is_among(key, kColumnKeys); }

SpanFilter::SpanFilter(store::Reader& reader, const SpanQuery& query) {
  struct Alternatives {
    std::vector<std::string> any;
    std::vector<std::string> all;
  };
  std::map<std::string, Alternatives> by_key;
  std::vector<TraceId> named;
  TermWriter writer(reader, query.window, params_);
  for (const Term& term : query.terms) {
    const std::string match = writer.match(term);
    if (term.op == Operator::kEquals) by_key[term.key].any.push_back(match);
    if (term.op == Operator::kContains) by_key[term.key].all.push_back(match);
    if (term.op == Operator::kDiffers) by_key[term.key].all.push_back(fmt::format("NOT ({})", match));
    if (term.op == Operator::kEquals && term.key == "trace_id") named.push_back(trace_id_in(term));
  }

  names_traces_ = !named.empty() && reader.uses_rollups();
  if (names_traces_) by_key["trace_id"].all.push_back(spans_of(locate(reader, named), params_));
  for (auto& [key, alternatives] : by_key) {
    if (!alternatives.any.empty()) alternatives.all.push_back(joined(alternatives.any, " OR "));
    conditions_[key] = joined(alternatives.all, " AND ");
  }
}

std::string_view SpanFilter::settings() const { return names_traces_ ? kPointRead : ""; }

bool SpanFilter::has_only(Keys keys) const {
  return std::ranges::all_of(conditions_, [&](const auto& entry) { return is_among(entry.first, keys); });
}

std::string SpanFilter::only(Keys keys) const {
  std::vector<std::string> chosen;
  for (const auto& [key, condition] : conditions_) {
    if (is_among(key, keys)) chosen.push_back(condition);
  }
  return joined(chosen, " AND ");
}

std::string SpanFilter::except(Keys keys) const {
  std::vector<std::string> chosen;
  for (const auto& [key, condition] : conditions_) {
    if (!is_among(key, keys)) chosen.push_back(condition);
  }
  return joined(chosen, " AND ");
}

std::string text_expression(std::string_view key, engine::Params& params) {
  const Term term{.key = std::string(key)};
  if (const auto attribute = attribute_behind(term)) return attribute_text(params.bind("String", *attribute));
  if (!is_column_key(key)) {
    fail(Fault::kInvalid, "{} has no values to list: use {}, pid, tid or attr.KEY", excerpt(key),
         fmt::join(kColumnKeys, ", "));
  }
  return possible_values(key).empty() ? term.key : fmt::format("toString({})", key);
}

}  // namespace spanfold::traces
