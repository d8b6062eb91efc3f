#include "traces/graph/critical_path.h"

#include <algorithm>
#include <functional>

namespace spanfold::traces {
namespace {

struct Visit {
  size_t span;
  Timestamp start;
  Timestamp end;
};

}  // namespace

std::vector<Duration> critical_times(std::span<const StoredSpan> spans, const Tree& tree) {
  std::vector<std::vector<size_t>> children(spans.size());
  for (size_t i = 0; i < spans.size(); ++i) {
    if (tree.parents[i]) children[*tree.parents[i]].push_back(i);
  }

  std::vector<Duration> times(spans.size());
  std::vector<Visit> pending{{tree.root, spans[tree.root].sent.start, spans[tree.root].sent.end}};
  std::vector<Visit> clipped;
  while (!pending.empty()) {
    const Visit parent = pending.back();
    pending.pop_back();

    clipped.clear();
    for (const size_t i : children[parent.span]) {
      const Visit child{i, std::max(parent.start, spans[i].sent.start), std::min(parent.end, spans[i].sent.end)};
      if (child.start < child.end) clipped.push_back(child);
    }
    // Of those that finish together, the earliest is entered.
    std::ranges::stable_sort(clipped, std::greater(), &Visit::end);

    Timestamp reached = parent.end;
    for (const Visit& child : clipped) {
      if (child.end > reached) continue;
      times[parent.span] += reached - child.end;
      reached = child.start;
      pending.push_back(child);
    }
    times[parent.span] += reached - parent.start;
  }
  return times;
}

}  // namespace spanfold::traces
