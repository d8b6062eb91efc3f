#include "traces/export/export.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/size.h"
#include "formats/files/flat_span.h"
#include "formats/otlp/writer.h"
#include "store/catalog.h"
#include "traces/graph/logical_clock.h"
#include "traces/layout/pinned_spans.h"
#include "traces/layout/span_table.h"
#include "traces/layout/trace_summary.h"
#include "traces/span_filter.h"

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

using Places = std::map<Uint128, formats::PlaceInTrace>;

Uint128 identity_of(const StoredSpan& span) {
  const Span& sent = span.sent;
  return hash_fields(sent.trace_id, sent.span_id, span.service, sent.kind, sent.name, sent.start, sent.end);
}

bool precedes_by_trace(const StoredSpan& one, const StoredSpan& other) {
  return one.sent.trace_id == other.sent.trace_id ? precedes(one, other) : one.sent.trace_id < other.sent.trace_id;
}

Places places_of(std::vector<StoredSpan>& spans) {
  std::ranges::sort(spans, precedes_by_trace);
  Places places;
  for (std::span<const StoredSpan> rest = spans; !rest.empty();) {
    const std::span<const StoredSpan> trace = std::ranges::equal_range(
        rest, rest.front().sent.trace_id, {}, [](const StoredSpan& span) { return span.sent.trace_id; });
    const std::vector<int64_t> clocks = parents_first_clocks(trace);
    for (size_t i = 0; i < trace.size(); ++i) places[identity_of(trace[i])] = {clocks[i], trace.front().sent.start};
    rest = rest.subspan(trace.size());
  }
  return places;
}

// The pinned ones, where a query asks for whole traces by their ids.
std::vector<TraceId> pins_named_by(store::Reader& reader, const SpanQuery& query) {
  if (query.window != Window() || conjuncts_of(query.filter).size() != 1) return {};
  std::vector<TraceId> pinned;
  std::ranges::transform(pinned_among(reader, traces_named_by(query)), std::back_inserter(pinned),
                         &PinnedTrace::trace_id);
  return pinned;
}

class Exporter {
 public:
  Exporter(store::Reader& reader, const SpanQuery& query, ExportUnit unit, ExportFormat format,
           const std::function<void(std::string_view)>& write)
      : reader_(reader),
        unit_(unit),
        format_(format),
        write_(write),
        in_window_(spans_in(query.window)),
        filter_(SpanFilter::plan_lazily(reader, query)),
        pinned_(pins_named_by(reader, query)) {}

  void run() {
    if (const std::vector<store::Day> days = reader_.meta().unconverted_days; !days.empty()) {
      fail(Fault::kUnavailable, "the days up to {} are still being converted since the upgrade: export later",
           store::format_day(days.back()));
    }
    for (const TraceId trace_id : pinned_) write_pinned(trace_id);
    std::vector<TraceId> step;
    uint64_t spans = 0;
    const Sql traces = sql("SELECT trace_id, count() FROM {} GROUP BY trace_id ORDER BY min(tick), trace_id",
                           from_spans(reader_, all_of({in_window_, filter_.condition()})));
    reader_.select_streaming(traces, [&](TraceId trace_id, uint64_t count) {
      if (std::ranges::count(pinned_, trace_id) > 0) return;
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
  void write_pinned(TraceId trace_id) {
    SpanSet set;
    set.load(reader_, spans_of(locate(reader_, std::array{trace_id})));
    add_pinned_spans(reader_, sql("trace_id = {}", trace_id), set);
    if (format_ == ExportFormat::kOtlpJson) return write_requests(set.spans());
    write_rows(set.spans(), places_of(set.spans()));
  }

  void write_traces(const std::vector<TraceId>& ids) {
    const std::vector<Placement> traces = locate(reader_, ids);
    const Sql of_traces = spans_of(traces);
    const Sql matches = all_of({of_traces, filter_.among(reader_, traces, in_window_)});
    const Sql wanted = unit_ == ExportUnit::kSpans ? matches
                       : filter_.is_prefilter()    ? spans_of(locate(reader_, traces_with(reader_, matches)))
                                                   : of_traces;
    if (format_ == ExportFormat::kOtlpJson)
      return SpanSet::each_piece(reader_, wanted, [&](SpanSet& piece) { write_requests(piece.spans()); });
    const Places places = find_places(of_traces);
    SpanSet::each_piece(reader_, wanted, [&](SpanSet& piece) { write_rows(piece.spans(), places); });
  }

  // A span's clock takes its whole trace, but little of each span.
  Places find_places(const Sql& of_traces) {
    SpanSet outlines;
    outlines.load_outlines(reader_, of_traces, kClockAttributes);
    return places_of(outlines.spans());
  }

  void write_rows(std::vector<StoredSpan>& spans, const Places& places) {
    std::ranges::sort(spans, precedes_by_trace);
    std::string lines;
    for (const StoredSpan& span : spans) {
      const auto place = places.find(identity_of(span));
      if (place == places.end()) continue;  // It has arrived in the meantime.
      append_text(lines, formats::to_flat_row(span.sent, *span.origin, place->second));
      lines += '\n';
      if (lines.size() >= kLineSize) write_(std::exchange(lines, {}));
    }
    if (!lines.empty()) write_(lines);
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
  Sql in_window_;
  SpanFilter filter_;
  std::vector<TraceId> pinned_;
  formats::OtlpJsonWriter request_;
};

}  // namespace

void export_spans(store::Reader& reader, const SpanQuery& query, ExportUnit unit, ExportFormat format,
                  const std::function<void(std::string_view)>& write) {
  Exporter(reader, query, unit, format, write).run();
}

}  // namespace spanfold::traces
