#include "formats/files/import_summary.h"

#include <fmt/format.h>

#include "base/json.h"

namespace spanfold::formats {
namespace {

std::string count_name(const CounterInfo& info) {
  return info.reason.empty() ? std::string(info.metric) : fmt::format("{}.{}", info.metric, info.reason);
}

}  // namespace

void ImportSummary::include(Window times) {
  window = window ? Window{std::min(window->from, times.from), std::max(window->to, times.to)} : times;
}

void ImportSummary::include(TraceId trace) { trace_id = trace_id.value_or(trace) == trace ? trace : TraceId(); }

ImportSummary& ImportSummary::operator+=(const ImportSummary& other) {
  tally += other.tally;
  if (other.window) include(*other.window);
  if (other.trace_id) include(*other.trace_id);
  return *this;
}

std::vector<std::string> ImportSummary::problems() const {
  std::vector<std::string> lines;
  for (const CounterInfo& info : kCounters) {
    if (info.reason.empty() || tally[info.counter] == 0) continue;
    const std::string_view outcome =
        info.metric == "repairs" ? "repaired" : info.metric.substr(info.metric.rfind('_') + 1);
    lines.push_back(fmt::format("{} {}: {}", tally[info.counter], outcome, info.explanation));
  }
  return lines;
}

json::object ImportSummary::to_json() const {
  json::object counts;
  for (const CounterInfo& info : kCounters) {
    if (tally[info.counter] > 0) counts[count_name(info)] = tally[info.counter];
  }
  const std::vector<std::string> lines = problems();
  return {{"accepted", tally[Counter::kSpanAccepted]},
          {"repeated", tally[Counter::kSpanRepeated]},
          {"rejected", tally.total("spans_rejected")},
          {"from", window ? json::value(format_time(window->from)) : json::value()},
          {"to", window ? json::value(format_time(window->to)) : json::value()},
          {"trace_id", trace_id && *trace_id ? json::value(trace_id->hex()) : json::value()},
          {"problems", json::array(lines.begin(), lines.end())},
          {"counts", std::move(counts)}};
}

ImportSummary ImportSummary::from_json(const json::value& reply) {
  ImportSummary summary;
  for (const CounterInfo& info : kCounters) {
    const json::value* count = reply.at("counts").as_object().if_contains(count_name(info));
    if (count != nullptr) summary.tally.add(info.counter, count->to_number<uint64_t>());
  }
  const auto time_at = [&](std::string_view key) { return parse_time(reply.at(key).as_string(), now()).value(); };
  if (!reply.at("from").is_null()) summary.window = {time_at("from"), time_at("to")};
  if (summary.tally[Counter::kSpanAccepted] + summary.tally[Counter::kSpanRepeated] > 0) {
    const json::string* trace = reply.at("trace_id").if_string();
    summary.trace_id = trace != nullptr ? TraceId::from_hex(*trace) : TraceId();
  }
  return summary;
}

}  // namespace spanfold::formats
