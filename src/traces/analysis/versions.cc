#include "traces/analysis/versions.h"

#include <vector>

#include "traces/span_filter.h"

namespace spanfold::traces {

std::map<std::string, Timestamp> first_spans_by_version(store::Reader& reader, std::string_view service) {
  constexpr std::chrono::minutes kWidth(5);
  const query::Field version{"version"};
  const SpanFilter filter =
      SpanFilter::plan(reader, {Window{}, query::equals("service", std::string(service))}, {version});
  const Sql passes =
      select_spans(reader, {.filter = filter.expression(), .values = {filter.text(version)}, .step = kWidth},
                   [](const SpanSource& source) {
                     return sql("SELECT {} AS value, min({}) AS slot FROM {} GROUP BY value", source.values[0],
                                source.slot, source.from);
                   });
  std::vector<uint32_t> buckets;
  reader.select(sql("SELECT toUInt32(min(slot)) FROM ({}) GROUP BY value", passes),
                [&](uint32_t bucket) { buckets.push_back(bucket); });

  std::map<std::string, Timestamp> firsts;
  const Sql rows = from_spans(reader, all_of({spans_in_buckets(buckets, kWidth), filter.condition()}));
  reader.select(sql("SELECT version, min(start) FROM {} GROUP BY version", rows),
                [&](std::string name, Timestamp first) { firsts.emplace(std::move(name), first); });
  return firsts;
}

}  // namespace spanfold::traces
