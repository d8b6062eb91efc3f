#include "traces/export/export.h"

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/size.h"
#include "formats/files/flat_span.h"
#include "formats/otlp/writer.h"
#include "traces/graph/logical_clock.h"
#include "traces/layout/span_filter.h"
#include "traces/layout/span_table.h"
#include "traces/layout/trace_summary.h"

namespace spanfold::traces {
namespace {

constexpr size_t kTracesPerStep = 4'000;
constexpr size_t kSpansPerStep = 20'000;
constexpr size_t kLineSize = 4 * kMiB;

std::vector<int64_t> parents_first_clocks(std::span<const StoredSpan> spans) {
  const Tree tree = build_tree(spans);
  std::vector<int64_t> clocks = logical_clocks(spans, tree);
  for (size_t i = 0; i < spans.size(); ++i) {
    if (tree.parents[i] && clocks[*tree.parents[i]] >= clocks[i]) return derived_clocks(spans, tree);
  }
  return clocks;
}

class Exporter {
 public:
  Exporter(store::Reader& reader, const SpanQuery& query, ExportUnit unit, ExportFormat format,
           const std::function<void(std::string_view)>& write)
      : reader_(reader),
        unit_(unit),
        format_(format),
        write_(write),
        matches_(all_of({spans_in(query.window), SpanFilter::plan(reader, query).condition()})) {}

  void run() {
    std::vector<TraceId> step;
    uint64_t spans = 0;
    const Sql traces = sql("SELECT trace_id, count() FROM {} GROUP BY trace_id ORDER BY min(tick), trace_id",
                           from_spans(reader_, matches_));
    reader_.select_streaming(traces, [&](TraceId trace_id, uint64_t count) {
      step.push_back(trace_id);
      spans += count;
      if (step.size() < kTracesPerStep && spans < kSpansPerStep) return;
      write_traces(std::exchange(step, {}));
      spans = 0;
    });
    if (!step.empty()) write_traces(step);
    if (format_ == ExportFormat::kOtlpJson) write_(request_.take() + "\n");
  }

 private:
  // The spans that are wanted come first. The rest of their traces follow where clocks need them.
  void write_traces(const std::vector<TraceId>& ids) {
    const Sql of_traces = spans_of(locate(reader_, ids));
    const Sql wanted = unit_ == ExportUnit::kSpans ? matches_ : sql("true");
    SpanSet set;
    set.load(reader_, all_of({of_traces, wanted}));
    if (format_ == ExportFormat::kOtlpJson) return write_requests(set.spans());
    const size_t wanted_count = set.spans().size();
    if (unit_ == ExportUnit::kSpans) set.load(reader_, sql("{} AND NOT ({})", of_traces, wanted));

    std::map<TraceId, std::vector<size_t>> by_trace;
    for (size_t i = 0; i < set.spans().size(); ++i) by_trace[set.spans()[i].sent.trace_id].push_back(i);
    std::string lines;
    for (auto& [id, members] : by_trace) append_rows(set.spans(), members, wanted_count, lines);
    if (!lines.empty()) write_(lines);
  }

  void append_rows(std::span<const StoredSpan> all, std::vector<size_t>& members, size_t wanted_count,
                   std::string& lines) {
    std::ranges::sort(members, precedes, [&](size_t i) -> const StoredSpan& { return all[i]; });
    std::vector<StoredSpan> trace;
    trace.reserve(members.size());
    for (const size_t i : members) trace.push_back(all[i]);
    const std::vector<int64_t> clocks = parents_first_clocks(trace);
    for (size_t i = 0; i < trace.size(); ++i) {
      if (members[i] >= wanted_count) continue;
      append_text(lines, formats::to_flat_row(trace[i].sent, *trace[i].origin, {clocks[i], trace.front().sent.start}));
      lines += '\n';
      if (lines.size() >= kLineSize) write_(std::exchange(lines, {}));
    }
  }

  // By origin, so that each is written once.
  void write_requests(std::span<const StoredSpan> spans) {
    std::vector<const Origin*> origins;
    std::map<const Origin*, std::vector<const Span*>> by_origin;
    for (const StoredSpan& span : spans) {
      if (!by_origin.contains(span.origin)) origins.push_back(span.origin);
      by_origin[span.origin].push_back(&span.sent);
    }
    for (const Origin* origin : origins) {
      request_.set_origin(*origin);
      for (const Span* span : by_origin[origin]) {
        if (request_.size() >= kLineSize) write_(request_.take() + "\n");
        request_.add(*span);
      }
    }
  }

  store::Reader& reader_;
  ExportUnit unit_;
  ExportFormat format_;
  const std::function<void(std::string_view)>& write_;
  Sql matches_;
  formats::OtlpJsonWriter request_;
};

}  // namespace

void export_spans(store::Reader& reader, const SpanQuery& query, ExportUnit unit, ExportFormat format,
                  const std::function<void(std::string_view)>& write) {
  Exporter(reader, query, unit, format, write).run();
}

}  // namespace spanfold::traces
