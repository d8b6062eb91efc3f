#include "traces/graph/trace_tree.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace spanfold::traces {
namespace {

// A sender that gives all its spans one id must not make the search for parents quadratic.
constexpr size_t kMostWithOneId = 16;

class TreeBuilder {
 public:
  explicit TreeBuilder(std::span<const StoredSpan> spans) : spans_(spans), by_id_(spans.size()) {
    std::iota(by_id_.begin(), by_id_.end(), 0);
    std::ranges::sort(by_id_, {}, [&](size_t i) { return std::pair(spans[i].sent.span_id, i); });
    tree_.parents.reserve(spans.size());
  }

  Tree build() && {
    for (size_t i = 0; i < spans_.size(); ++i) tree_.parents.push_back(find_parent(i));
    warn_of_duplicates();
    cut_cycles();
    measure_depths();
    for (size_t i = spans_.size(); i-- > 0;) {
      if (!spans_[i].sent.parent_span_id && !tree_.parents[i]) tree_.root = i;
    }
    return std::move(tree_);
  }

 private:
  std::span<const size_t> with_id(SpanId id) const {
    const auto all = std::ranges::equal_range(by_id_, id, {}, [this](size_t i) { return spans_[i].sent.span_id; });
    return {all.begin(), std::min(all.size(), kMostWithOneId)};
  }

  std::optional<size_t> client_sharing_id(size_t i) const {
    const Span& server = spans_[i].sent;
    if (server.kind != SpanKind::kServer) return std::nullopt;
    for (const size_t other : with_id(server.span_id)) {
      const Span& client = spans_[other].sent;
      const bool same_call = !server.parent_span_id || server.parent_span_id == client.parent_span_id;
      if (client.kind == SpanKind::kClient && same_call) return other;
    }
    return std::nullopt;
  }

  std::optional<size_t> find_parent(size_t i) {
    if (const auto client = client_sharing_id(i)) return client;
    const StoredSpan& child = spans_[i];
    if (!child.sent.parent_span_id) return std::nullopt;
    const std::span<const size_t> candidates = with_id(child.sent.parent_span_id);
    if (candidates.empty()) {
      warn(Warning::Code::kMissingParent, i,
           fmt::format("its parent {} has not arrived", child.sent.parent_span_id.hex()));
      return std::nullopt;
    }
    const auto likelihood = [&](size_t candidate) {
      const Span& parent = spans_[candidate].sent;
      return std::tuple(candidate != i, spans_[candidate].service == child.service,
                        parent.start <= child.sent.start && child.sent.start <= parent.end,
                        parent.kind == SpanKind::kServer);
    };
    return *std::ranges::max_element(candidates, {}, likelihood);
  }

  void warn_of_duplicates() {
    for (size_t i = 0; i < spans_.size(); ++i) {
      const std::span<const size_t> sharing = with_id(spans_[i].sent.span_id);
      if (sharing.size() == 1 || sharing.front() != i) continue;
      if (std::ranges::count_if(sharing, [this](size_t other) { return !client_sharing_id(other); }) > 1) {
        warn(Warning::Code::kDuplicateSpanId, i, "different spans have this id; all are shown");
      }
    }
  }

  // Climbs from each span in turn. A climb that meets its own trail has gone round a cycle.
  void cut_cycles() {
    std::vector<std::optional<size_t>> climbed_from(spans_.size());
    for (size_t start = 0; start < spans_.size(); ++start) {
      std::optional<size_t> at = start;
      for (; at && !climbed_from[*at]; at = tree_.parents[*at]) climbed_from[*at] = start;
      if (!at || climbed_from[*at] != start) continue;

      size_t earliest = *at;
      for (size_t i = *tree_.parents[*at]; i != *at; i = *tree_.parents[i]) earliest = std::min(earliest, i);
      tree_.parents[earliest].reset();
      warn(Warning::Code::kCycle, earliest, "it is its own ancestor, so it is shown without a parent");
    }
  }

  void measure_depths() {
    tree_.depths.assign(spans_.size(), 0);
    std::vector<size_t> unmeasured;
    for (size_t start = 0; start < spans_.size(); ++start) {
      for (size_t i = start; tree_.parents[i] && tree_.depths[i] == 0; i = *tree_.parents[i]) unmeasured.push_back(i);
      for (; !unmeasured.empty(); unmeasured.pop_back()) {
        tree_.depths[unmeasured.back()] = tree_.depths[*tree_.parents[unmeasured.back()]] + 1;
      }
    }
  }

  void warn(Warning::Code code, size_t i, std::string_view problem) {
    const SpanId id = spans_[i].sent.span_id;
    tree_.warnings.push_back({code, id, fmt::format("span {}: {}", id.hex(), problem)});
  }

  std::span<const StoredSpan> spans_;
  std::vector<size_t> by_id_;  // The indexes of the spans, sorted.
  Tree tree_;
};

}  // namespace

bool precedes(const StoredSpan& a, const StoredSpan& b) {
  const auto key = [](const StoredSpan& span) {
    return std::tie(span.sent.start, span.sent.span_id, span.service, span.name, span.sent.status, span.sent.kind,
                    span.sent.end, span.sent.name);
  };
  return key(a) < key(b);
}

Tree build_tree(std::span<const StoredSpan> spans) { return TreeBuilder(spans).build(); }

std::vector<size_t> top_down(const Tree& tree) {
  std::vector<size_t> order(tree.depths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(tree.depths[i], i); });
  return order;
}

}  // namespace spanfold::traces
