#include "traces/search/span_list.h"

#include <algorithm>
#include <utility>

#include "traces/search/slices.h"

namespace spanfold::traces {
namespace {

bool is_at(const SpanCursor& cursor, const SpanCursor& other) {
  return cursor.rank == other.rank && cursor.span_id == other.span_id;
}

SpanCursor position_of(const Span& span, Order order) {
  return {rank_of(span.trace_id, span.start, span.duration(), order), span.span_id};
}

}  // namespace

SpanPage list_spans(store::Reader& reader, const SpanQuery& query, Order order, size_t limit,
                    const std::optional<SpanCursor>& after) {
  const SpanFilter filter =
      order == Order::kStart ? SpanFilter::plan_lazily(reader, query) : SpanFilter::plan(reader, query);
  const Sql key = order == Order::kStart ? sql("start") : sql("duration");
  const Sql from_cursor = after ? sql("({}, trace_id, span_id) <= ({}, {}, {})", key, after->rank.nanos,
                                      after->rank.trace_id, after->span_id)
                                : sql("true");
  // The spans at the cursor are read again, and dropped below.
  const size_t repeated = after ? after->seen : 0;
  const size_t wanted = repeated + limit + 1;

  SpanPage page;
  std::vector<StoredSpan>& spans = page.spans.spans();
  const auto load = [&](const Slice& slice) {
    page.spans.load(
        reader, all_of({filter.within(reader, slice.condition()), from_cursor}),
        sql("ORDER BY {} DESC, trace_id DESC, span_id DESC, start, duration, service, kind, sent_name LIMIT {} {}", key,
            wanted - spans.size(), filter.settings()));
  };

  if (order != Order::kStart) {
    load({query.window});
  } else {
    Window window = query.window;
    if (after && after->rank.nanos < unix_nanos(window.to)) window.to = from_unix_nanos(after->rank.nanos + 1);
    Slices slices(reader, filter, window, 2 * wanted);
    for (std::optional<Slice> slice; spans.size() < wanted && (slice = slices.next());) load(*slice);
  }

  if (spans.size() == wanted) {
    spans.pop_back();
    page.next = position_of(spans.back().sent, order);
    page.next->seen = std::ranges::count_if(
        spans, [&](const StoredSpan& span) { return is_at(position_of(span.sent, order), *page.next); });
  }
  spans.erase(spans.begin(), spans.begin() + static_cast<ptrdiff_t>(std::min(repeated, spans.size())));
  return page;
}

}  // namespace spanfold::traces
