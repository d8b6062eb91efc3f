#include "traces/map/edges.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

#include "base/pieces.h"
#include "traces/graph/trace_tree.h"
#include "traces/layout/probe.h"
#include "traces/search/slices.h"

namespace spanfold::traces {
namespace {

bool is_within_reach(Timestamp one, Timestamp other) { return std::chrono::abs(one - other) <= kEdgeReach; }

Edge::Kind kind_of_call(SpanKind callee) {
  return callee == SpanKind::kConsumer ? Edge::Kind::kMessage : Edge::Kind::kCall;
}

struct Callee {
  std::string service;
  std::string env;
  Timestamp start;
  Duration duration{};
  bool error = false;
};

void add_call(Edges& edges, std::string from, Edge::Kind kind, const Callee& callee) {
  Traffic& traffic = edges[{std::move(from), callee.service, kind, callee.env, align_down(callee.start, kEdgeStep)}];
  traffic.errors += callee.error ? 1 : 0;
  traffic.nanos.add(static_cast<double>(callee.duration.count()));
}

// The spans of one trace in one tick, which are stored side by side.
using Run = std::pair<Tick, TraceId>;

// Counts the runs that hold all their spans' parents, as nearly all do, in one pass in the table's own order.
class RunCounter {
 public:
  RunCounter(Window window, Edges& edges) : window_(window), edges_(edges) {}

  // Gives the other runs.
  std::vector<Run> count(store::Reader& reader) && {
    reader.use_raw();
    reader.select_streaming(
        sql(R"(SELECT tick, trace_id, span_id, parent_span_id, kind, service, env, start, duration, error FROM {}
               ORDER BY tick, trace_id)",
            from_spans(reader, spans_in(whole_buckets(window_, kTickLength)))),
        [&](Tick tick, TraceId trace_id, SpanId id, SpanId parent, SpanKind kind, std::string_view service,
            std::string_view env, Timestamp start, Duration duration, bool error) {
          if (Run(tick, trace_id) != run_) end_run();
          run_ = {tick, trace_id};
          spans_.push_back({id, parent, kind, {std::string(service), std::string(env), start, duration, error}});
        },
        [&] { reader.check_time(); });
    end_run();
    return std::move(open_);
  }

 private:
  struct Member {
    SpanId id;
    SpanId parent;
    SpanKind kind;
    Callee callee;
  };

  const Member* parent_of(const Member& span) const {
    const auto found = std::ranges::lower_bound(spans_, span.parent, {}, &Member::id);
    return found != spans_.end() && found->id == span.parent ? &*found : nullptr;
  }

  bool is_called(const Member& span) const {
    const Member* parent = parent_of(span);
    return parent != nullptr && parent->callee.service != span.callee.service;
  }

  // A consumer that its parent doesn't explain may have links.
  bool is_explained(const Member& span) const {
    return span.kind == SpanKind::kConsumer ? is_called(span) : !span.parent || parent_of(span) != nullptr;
  }

  void end_run() {
    std::ranges::sort(spans_, {}, &Member::id);
    if (std::ranges::adjacent_find(spans_, {}, &Member::id) != spans_.end() ||
        !std::ranges::all_of(spans_, std::bind_front(&RunCounter::is_explained, this))) {
      open_.push_back(run_);
    } else {
      for (const Member& span : spans_) {
        if (window_.contains(span.callee.start) && is_called(span))
          add_call(edges_, parent_of(span)->callee.service, kind_of_call(span.kind), span.callee);
      }
    }
    spans_.clear();
  }

  Window window_;
  Edges& edges_;
  Run run_;
  std::vector<Member> spans_;
  std::vector<Run> open_;
};

// Counts runs by reading their whole traces, and the spans that they link to.
class TraceCounter {
 public:
  TraceCounter(store::Reader& reader, Edges& edges) : reader_(reader), edges_(edges) {}

  void count(Window window, std::span<const Run> runs) {
    std::vector<TraceId> ids;
    std::ranges::copy(runs | std::views::values, std::back_inserter(ids));
    const Probe probe{.conditions = {sql("{} AND (tick, trace_id) IN {}", spans_in(window), runs), sql("error")},
                      .texts = {sql("toString(env)")},
                      .wants_extras = sql("kind = 'consumer'")};
    probe_traces(reader_, spans_of(locate(reader_, ids)), probe,
                 [&](std::span<ProbedSpan> spans) { count_trace(spans); });
    follow_links();
  }

 private:
  void count_trace(std::span<ProbedSpan> spans) {
    std::ranges::sort(spans, precedes);
    const Tree tree = build_tree(std::vector<StoredSpan>(spans.begin(), spans.end()));
    for (size_t i = 0; i < spans.size(); ++i) {
      const ProbedSpan& span = spans[i];
      const ProbedSpan* parent = tree.parents[i] ? &spans[*tree.parents[i]] : nullptr;
      const bool is_called =
          parent != nullptr && parent->service != span.service && is_within_reach(parent->sent.start, span.sent.start);
      if (span.truths[0] == 0 || (!is_called && span.sent.links.empty())) continue;
      Callee callee{std::string(span.service), std::string(span.texts[0]), span.sent.start, span.sent.duration(),
                    span.truths[1] != 0};
      if (is_called) {
        add_call(edges_, std::string(parent->service), kind_of_call(span.sent.kind), callee);
      } else {
        for (const SpanLink& link : span.sent.links)
          links_.emplace(std::pair(link.trace_id, link.span_id), consumers_.size());
        consumers_.push_back(std::move(callee));
      }
    }
  }

  // A consumer counts once for each other service that it links to.
  void follow_links() {
    std::vector<TraceId> ids;
    for (const auto& [target, consumer] : links_) {
      if (ids.empty() || ids.back() != target.first) ids.push_back(target.first);
    }
    std::set<std::pair<size_t, std::string>> producers;
    for (const auto some : pieces_of(ids, kMostListedValues)) {
      reader_.select_streaming(
          sql("SELECT trace_id, span_id, service, start FROM {}", from_spans(reader_, spans_of(locate(reader_, some)))),
          [&](TraceId trace_id, SpanId span_id, std::string_view service, Timestamp start) {
            for (auto [link, end] = links_.equal_range({trace_id, span_id}); link != end; ++link) {
              const Callee& consumer = consumers_[link->second];
              if (service != consumer.service && is_within_reach(start, consumer.start))
                producers.emplace(link->second, service);
            }
          });
    }
    for (const auto& [consumer, service] : producers)
      add_call(edges_, service, Edge::Kind::kMessage, consumers_[consumer]);
  }

  store::Reader& reader_;
  Edges& edges_;
  std::vector<Callee> consumers_;  // That no parent explains.
  std::multimap<std::pair<TraceId, SpanId>, size_t> links_;
};

void add_databases(store::Reader& reader, Window window, Edges& edges) {
  const auto own = [](std::string key) { return query::Field{std::move(key), true, query::Field::Place::kOwn}; };
  const std::vector fields{own("db.system.name"), own("db.system"), own("db.namespace"), own("server.address")};
  const auto has = [](const query::Field& field) {
    return query::Predicate{query::Test{field, query::Comparison::kPresent, traceql::Value()}};
  };
  const query::Predicate is_query{
      query::All{{query::equals("kind", "client"), {query::Any{{has(fields[0]), has(fields[1])}}}}}};
  const SpanFilter filter = SpanFilter::plan(reader, {window, is_query}, fields);
  // What a span's shape gives is looked up once the spans are counted.
  std::vector<Sql> of_spans;
  std::vector<Sql> of_bins;
  for (const query::Field& field : fields) {
    const SpanExpression text = filter.text(field);
    if (!text.raw_only.empty()) of_spans.push_back(text.raw);
    of_bins.push_back(text.raw_only.empty() ? text.rollup : sql("own[{}]", of_spans.size()));
  }
  const Sql bins = sql(R"(
      SELECT from_service, from_env, coalesce(nullIf({}, ''), {}, ''), coalesce(nullIf({}, ''), {}, ''), step, total, errors, longest
      FROM (SELECT any(service) AS from_service, any(env) AS from_env, shape, [{}] AS own, intDiv(tick, {}) AS step, count() AS total, countIf(error) AS errors,
                   max(duration) AS longest
            FROM {} GROUP BY labels, shape, own, step, round(log1p(duration) * 200)))",
                       of_bins[0], of_bins[1], of_bins[2], of_bins[3], join(of_spans, ", "), kEdgeStep / kTickLength,
                       from_spans(reader, all_of({spans_in(window), filter.condition()})));
  reader.select_streaming(
      bins, [&](std::string service, std::string env, const std::string& system, const std::string& place, int32_t step,
                uint64_t count, uint64_t errors, Duration longest) {
        Traffic& traffic = edges[{std::move(service), place.empty() ? system : system + "/" + place,
                                  Edge::Kind::kDatabase, std::move(env), Timestamp(kEdgeStep * step)}];
        traffic.errors += errors;
        traffic.nanos.add(static_cast<double>(longest.count()), count);
      });
}

}  // namespace

void Traffic::add(const Traffic& other) {
  errors += other.errors;
  for (const auto& [middle, bin] : other.nanos.bins()) nanos.add(bin.highest, bin.count);
}

void add_edges(store::Reader& reader, Window window, Edges& edges) {
  Slices slices(reader, SpanFilter::plan(reader, {window}), window, Slices::kForWholeTraces, Slices::kForWholeTraces);
  while (const std::optional<Slice> slice = slices.next()) {
    const std::vector<Run> open = RunCounter(slice->window, edges).count(reader);
    for (const auto runs : pieces_of(open, kMostListedValues)) TraceCounter(reader, edges).count(slice->window, runs);
    add_databases(reader, slice->window, edges);
  }
}

Edges across_envs(const Edges& edges, std::span<const std::string> envs) {
  Edges sums;
  for (const auto& [edge, traffic] : edges) {
    if (envs.empty() || std::ranges::count(envs, edge.env) > 0) sums[{edge.from, edge.to, edge.kind}].add(traffic);
  }
  return sums;
}

}  // namespace spanfold::traces
