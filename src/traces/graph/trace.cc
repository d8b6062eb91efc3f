#include "traces/graph/trace.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "traces/graph/critical_path.h"
#include "traces/graph/logical_clock.h"
#include "traces/graph/skew.h"
#include "traces/layout/pinned_spans.h"
#include "traces/span_filter.h"

namespace spanfold::traces {
namespace {

// The earliest spans of a trace that meet `condition`, sorted by `precedes`; too many if there are more.
SpanSet load_earliest(store::Reader& reader, TraceId trace_id, const Sql& condition) {
  const SpanFilter filter = SpanFilter::plan(reader, {.filter = query::equals("trace_id", trace_id)});
  SpanSet set;
  set.load(reader, all_of({filter.condition(), condition}),
           sql("ORDER BY start, span_id LIMIT {} {}", kMostSpansInATrace + 1, filter.settings()));
  add_pinned_spans(reader, all_of({sql("trace_id = {}", trace_id), condition}), set);
  std::ranges::sort(set.spans(), precedes);
  return set;
}

std::vector<TraceNode> in_clock_order(std::span<const StoredSpan> spans, Tree& tree) {
  const std::vector<int64_t> clocks = logical_clocks(spans, tree);
  const std::vector<Duration> skews = find_skews(spans, tree);
  std::vector<StoredSpan> moved(spans.begin(), spans.end());
  for (size_t i = 0; i < moved.size(); ++i) {
    moved[i].sent.start += skews[i];
    moved[i].sent.end += skews[i];
  }
  const std::vector<Duration> critical = critical_times(moved, tree);
  const std::vector<Duration> shares = time_shares(moved, tree);

  std::vector<size_t> order(spans.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return clocks[i]; });
  std::vector<size_t> positions(spans.size());
  for (size_t position = 0; position < order.size(); ++position) positions[order[position]] = position;

  std::vector<TraceNode> nodes;
  nodes.reserve(spans.size());
  for (const size_t i : order) {
    const auto parent = tree.parents[i].transform([&](size_t index) { return positions[index]; });
    nodes.push_back({&spans[i], parent, tree.depths[i], clocks[i], critical[i], shares[i], skews[i]});
  }
  return nodes;
}

}  // namespace

Trace load_trace(store::Reader& reader, TraceId trace_id) {
  Trace trace{load_earliest(reader, trace_id, sql("true"))};
  std::vector<StoredSpan>& spans = trace.storage.spans();
  if (spans.empty() && !reader.unconverted_days().empty()) {
    fail(Fault::kUnavailable, "trace {} is not among the days that are converted since the upgrade: try again later",
         trace_id.hex());
  }
  if (spans.empty()) {
    fail(Fault::kNotFound,
         "no trace {} is stored: it may not have arrived yet, have expired, or belong to another tenant",
         trace_id.hex());
  }
  if (spans.size() > kMostSpansInATrace) {
    spans.resize(kMostSpansInATrace);
    trace.warnings.push_back(
        {.code = Warning::Code::kTruncated,
         .message = fmt::format("only the earliest {} spans are shown; /api/v1/spans lists all", kMostSpansInATrace)});
  }

  Tree tree = build_tree(spans);
  trace.start = spans.front().sent.start;
  trace.nodes = in_clock_order(spans, tree);
  std::ranges::move(tree.warnings, std::back_inserter(trace.warnings));
  return trace;
}

SpanSet load_span(store::Reader& reader, TraceId trace_id, SpanId span_id) {
  SpanSet set = load_earliest(reader, trace_id, sql("span_id = {}", span_id));
  if (set.spans().empty()) fail(Fault::kNotFound, "trace {} has no span {}", trace_id.hex(), span_id.hex());
  return set;
}

}  // namespace spanfold::traces
