#include "team/usage.h"

#include <algorithm>
#include <vector>

#include "errors/layout/error_table.h"
#include "store/tables.h"
#include "traces/layout/span_table.h"
#include "traces/span_filter.h"

namespace spanfold::team {
namespace {

using namespace std::chrono_literals;

// On disk, a row takes a fixed part and a share of its own texts. For the demo, the sum is about a tenth too low.
struct RowCost {
  double fixed;
  double share;

  uint64_t of(uint64_t rows, double mean_text) const {
    return static_cast<uint64_t>(static_cast<double>(rows) * (fixed + share * mean_text));
  }
};
constexpr RowCost kSpanCost{30, 0.15};
constexpr RowCost kErrorCost{40, 0.05};
constexpr RowCost kLogCost{25, 0.15};

// By service. Of many spans, it looks at a hundred stretches.
std::map<std::string, double> mean_span_texts(store::Reader& reader, Window window, uint64_t spans) {
  constexpr uint64_t kSampled = 200'000;
  constexpr int kStretches = 100;
  std::vector<Sql> stretches;
  const Duration pace = window.length() / kStretches;
  for (int i = 0; spans > kSampled && i < kStretches; ++i) {
    const Timestamp start = window.from + i * pace;
    stretches.push_back(traces::spans_in({start, start + pace / static_cast<int64_t>(spans / kSampled)}));
  }
  std::map<std::string, double> means;
  reader.select(
      sql("SELECT service, avg(byteSize(mapValues(attributes), extras, status_message)) FROM {} GROUP BY service",
          traces::from_spans(reader, stretches.empty() ? traces::spans_in(window) : any_of(stretches))),
      [&](std::string service, double mean) { means[std::move(service)] = mean; });
  return means;
}

void add_spans(store::Reader& reader, Window window, UsageByDay& usage) {
  const query::Field key{"service"};
  const auto filter = traces::SpanFilter::plan(reader, {window}, {key});
  const Sql counts = traces::select_spans(
      reader, {window, filter.expression(), {filter.text(key)}, false, 24h}, [](const traces::SpanSource& source) {
        return sql("SELECT toUInt16({}) AS slot, ifNull({}, '') AS value, {} FROM {} GROUP BY slot, value", source.slot,
                   source.values[0], source.count, source.from);
      });
  uint64_t total = 0;
  reader.select(counts, [&](store::Day day, std::string service, uint64_t count) {
    usage[{day, std::move(service)}].spans += count;
    total += count;
  });
  if (total == 0) return;
  const Window held{std::max(window.from, store::start_of_day(usage.begin()->first.first)),
                    std::min(window.to, store::start_of_day(usage.rbegin()->first.first) + 24h)};
  std::map<std::string, double> means = mean_span_texts(reader, held, total);
  for (auto& [place, used] : usage) used.bytes = kSpanCost.of(used.spans, means[place.second]);
}

void add_rows(store::Reader& reader, const Sql& from, const Sql& texts, RowCost cost, uint64_t Usage::* counter,
              UsageByDay& usage) {
  reader.select(
      sql("SELECT toUInt16(intDiv(time, {})) AS slot, service, count(), avg({}) FROM {} GROUP BY slot, service",
          Duration(24h), texts, from),
      [&](store::Day day, std::string service, uint64_t count, double mean) {
        Usage& used = usage[{day, std::move(service)}];
        used.*counter = count;
        used.bytes += cost.of(count, mean);
      });
}

}  // namespace

Usage& Usage::operator+=(const Usage& other) {
  return *this = {spans + other.spans, errors + other.errors, logs + other.logs, bytes + other.bytes};
}

UsageByDay read_usage(store::Reader& reader, Window window) {
  UsageByDay usage;
  add_spans(reader, window, usage);
  add_rows(reader, errors::from_events(reader, errors::events_in(window)), sql("length(message) + length(stack)"),
           kErrorCost, &Usage::errors, usage);
  add_rows(reader, reader.from(store::kLogs, sql("time >= {} AND time < {}", window.from, window.to)),
           sql("length(body) + byteSize(mapValues(attributes))"), kLogCost, &Usage::logs, usage);
  return usage;
}

}  // namespace spanfold::team
