#include "traces/graph/logical_clock.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "model/conventions.h"

namespace spanfold::traces {
namespace {

using Links = std::vector<std::optional<size_t>>;

Links previous_on_thread(std::span<const StoredSpan> spans) {
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, std::optional<size_t>> latest;
  Links previous(spans.size());
  for (size_t i = 0; i < spans.size(); ++i) {
    const Value* process = find_attribute(spans[i].sent, *spans[i].origin, "process.pid");
    const Value* thread = find_attribute(spans[i].sent, *spans[i].origin, "thread.id");
    if (thread == nullptr) continue;
    previous[i] = std::exchange(latest[{spans[i].service, process != nullptr ? process->text : "", thread->text}], i);
  }
  return previous;
}

}  // namespace

std::vector<int64_t> logical_clocks(std::span<const StoredSpan> spans, const Tree& tree) {
  std::vector<int64_t> clocks;
  for (const StoredSpan& span : spans) {
    const Value* sent = find_attribute(span.sent.attributes, "logical_clock");
    if (sent == nullptr || sent->type != ValueType::kInt) return derived_clocks(spans, tree);
    clocks.push_back(parse_number<int64_t>(sent->text).value());
  }
  return clocks;
}

std::vector<int64_t> derived_clocks(std::span<const StoredSpan> spans, const Tree& tree) {
  constexpr int64_t kUnknown = 0;
  constexpr int64_t kWaiting = -1;
  Links previous = previous_on_thread(spans);
  std::vector<int64_t> clocks(spans.size(), kUnknown);
  const auto unsettled = [&](std::optional<size_t> i) { return i && clocks[*i] <= kUnknown; };
  const auto clock_of = [&](std::optional<size_t> i) { return i ? clocks[*i] : 0; };

  // Each span on the stack waits for the one above it: for its parent first, then for its thread.
  std::vector<size_t> stack;
  for (size_t start = 0; start < spans.size(); ++start) {
    if (clocks[start] == kUnknown) stack.push_back(start);
    while (!stack.empty()) {
      const size_t top = stack.back();
      clocks[top] = kWaiting;
      const std::optional<size_t> awaited = unsettled(tree.parents[top]) ? tree.parents[top] : previous[top];
      if (!unsettled(awaited)) {
        clocks[top] = 1 + std::max(clock_of(tree.parents[top]), clock_of(previous[top]));
        stack.pop_back();
      } else if (clocks[*awaited] == kUnknown) {
        stack.push_back(*awaited);
      } else {
        // A cycle. Parents alone form none, so some span in it waits for its thread: the last one stops doing so.
        for (; unsettled(tree.parents[stack.back()]); stack.pop_back()) clocks[stack.back()] = kUnknown;
        previous[stack.back()].reset();
      }
    }
  }
  return clocks;
}

}  // namespace spanfold::traces
