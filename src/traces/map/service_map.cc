#include "traces/map/service_map.h"

#include <array>
#include <ranges>
#include <utility>

#include "base/hash.h"
#include "base/json.h"
#include "engine/block.h"
#include "store/records.h"
#include "store/store.h"
#include "store/tables.h"
#include "traces/span_filter.h"

namespace spanfold::traces {
namespace {

using namespace std::chrono_literals;

// Those with spans.
SpanHours hours_in(store::Reader& reader, Window hours) {
  const Window around{std::max(kEarliest, hours.from - kEdgeReach), hours.to + kEdgeReach};
  const Sql figures =
      select_spans(reader, {.window = around, .durations = true, .step = 1h}, [](const SpanSource& source) {
        return sql("SELECT {} AS hour, {} AS subtotal, {} AS total FROM {} GROUP BY hour", source.slot, source.count,
                   source.total, source.from);
      });
  SpanHours own;
  reader.select(sql("SELECT hour, sum(subtotal), sum(total) FROM ({}) GROUP BY hour", figures),
                [&](int64_t hour, uint64_t count, Uint128 total) {
                  own[Timestamp(1h * hour)] = {count, static_cast<uint64_t>(hash_fields(count, total))};
                });
  const auto at = [&](Timestamp hour) { return own.contains(hour) ? own.at(hour).digest : 0; };
  SpanHours found;
  for (const auto& [start, hour] : own) {
    if (hours.contains(start))
      found[start] = {hour.spans, static_cast<uint64_t>(hash_fields(at(start - 1h), hour.digest, at(start + 1h)))};
  }
  return found;
}

bool has_digest(const SpanHours& hours, Timestamp start, uint64_t digest) {
  const auto hour = hours.find(start);
  return hour != hours.end() && hour->second.digest == digest;
}

// Divides some of `all` hours into runs, newest first. A run has hours with so few spans that statements for each would
// cost more than their rows.
std::vector<SpanHours> runs_of(const SpanHours& some, const SpanHours& all) {
  constexpr uint64_t kFewSpans = 200'000;
  std::vector<SpanHours> runs;
  for (uint64_t spans = 0; const auto& [start, hour] : some | std::views::reverse) {
    spans += hour.spans;
    if (runs.empty() || spans > kFewSpans || all.upper_bound(start)->first != runs.back().begin()->first) {
      runs.emplace_back();
      spans = hour.spans;
    }
    runs.back().emplace(start, hour);
  }
  return runs;
}

std::string encode_edges(const Edges& edges) {
  json::array rows;
  for (const auto& [edge, traffic] : edges) {
    json::array bins;
    for (const auto& [middle, bin] : traffic.nanos.bins()) bins.insert(bins.end(), {bin.highest, bin.count});
    rows.push_back(
        json::array{edge.from, edge.to, std::to_underlying(edge.kind), edge.env, traffic.errors, std::move(bins)});
  }
  return to_text(rows);
}

void add_encoded(std::string_view stored, Edges& edges) {
  const json::value rows = parse_json(stored);
  for (const json::value& row : rows.as_array()) {
    const auto text = [&](size_t i) { return std::string(row.at(i).as_string()); };
    Traffic& traffic = edges[{text(0), text(1), static_cast<Edge::Kind>(row.at(2).as_int64()), text(3)}];
    traffic.errors += row.at(4).to_number<uint64_t>();
    const json::array& bins = row.at(5).as_array();
    for (size_t i = 0; i < bins.size(); i += 2)
      traffic.nanos.add(bins[i].to_number<double>(), bins[i + 1].to_number<uint64_t>());
  }
}

struct EdgeBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Values<store::Day> day{*this, "day", "Date"};
  engine::Values<uint8_t> minutes{*this, "minutes", "UInt8"};
  engine::Values<Timestamp> start{*this, "start", "Int64"};
  engine::Values<uint64_t> digest{*this, "digest", "UInt64"};
  engine::Texts edges{*this, "edges"};
};

void keep_hours(store::Store& store, store::Reader& reader, const SpanHours& hours) {
  Edges edges;
  add_edges(reader, {hours.begin()->first, hours.rbegin()->first + 1h}, edges);
  EdgeBlock block;
  for (const std::chrono::minutes length : {kEdgeStep, 60min}) {
    std::map<Timestamp, Edges> by_start;
    for (const auto& [edge, traffic] : edges)
      by_start[align_down(edge.step, length)][{edge.from, edge.to, edge.kind, edge.env}].add(traffic);
    for (const auto& [from, hour] : hours) {
      for (Timestamp start = from; start < from + 1h; start += length) {
        block.tenant.add(reader.tenant().name());
        block.day.add(store::partition_of(from, now(), store.retention()));
        block.minutes.add(static_cast<uint8_t>(length.count()));
        block.start.add(start);
        block.digest.add(hour.digest);
        block.edges.add(encode_edges(by_start[start]));
      }
    }
  }
  store.engine().insert(store::kServiceEdges.name, std::array{block.encode()});
}

// Adds the kept hours of a window and the kept steps at its ends, and gives the end of each by its start.
std::map<Timestamp, Timestamp> add_kept(store::Reader& reader, Window window, Edges& edges) {
  const auto whole = [&](Duration length) {
    return Window{align_down(window.from + length - 1ns, length), align_down(window.to, length)};
  };
  const Window hours = whole(1h);
  const Window steps = whole(kEdgeStep);
  if (!reader.uses_rollups() || steps.empty()) return {};
  const SpanHours current = hours_in(reader, whole_buckets(steps, 1h));
  const Sql wanted = sql("start >= {} AND start < {} AND (minutes = 60) = (start >= {} AND start < {})", steps.from,
                         steps.to, hours.from, hours.to);
  std::map<Timestamp, Timestamp> kept;
  reader.select_streaming(sql("SELECT start, minutes, digest, edges FROM {} SETTINGS max_block_size = 16",
                              reader.from(store::kServiceEdges, wanted)),
                          [&](Timestamp start, uint8_t minutes, uint64_t digest, std::string_view stored) {
                            if (!has_digest(current, align_down(start, 1h), digest)) return;
                            if (kept.emplace(start, start + 1min * minutes).second) add_encoded(stored, edges);
                          });
  return kept;
}

}  // namespace

Edges map_services(store::Reader& reader, Window window) {
  note_unconverted(reader, window);
  Edges edges;
  std::vector<Window> gaps;
  Timestamp reached = window.from;
  for (const auto& [start, end] : add_kept(reader, window, edges)) {
    if (reached < start) gaps.push_back({reached, start});
    reached = end;
  }
  Edges latest;
  reader.in_parallel(
      [&](store::Reader& own) {
        for (const Window gap : gaps) add_edges(own, gap, edges);
      },
      [&](store::Reader& own) { add_edges(own, {reached, window.to}, latest); });
  for (const auto& [edge, traffic] : latest) edges[edge].add(traffic);
  return edges;
}

void EdgeKeeper::keep(const std::stop_token& stop) {
  for (const Tenant& tenant : store::tenants_in(store_, store::kSpanShapes)) {
    if (Backlog& backlog = backlogs_[tenant]; backlog.next_look <= now()) keep_for(tenant, backlog, stop);
  }
}

// A digest is taken before its edges, so spans that arrive in between only make it out of date.
void EdgeKeeper::keep_for(const Tenant& tenant, Backlog& backlog, const std::stop_token& stop) {
  // A tenant with nothing to keep, or whose reads fail, costs little and holds up no other.
  const bool is_new = std::exchange(backlog.next_look, now() + 5min) == Timestamp();
  store::Reader reader(store_, tenant, {.cancel = stop, .workload = engine::Workload::kMaintenance});
  const SpanHours closed = hours_in(reader, {kEarliest, align_down(now(), 1h) - kEdgeReach});
  SpanHours due = closed;
  reader.select(sql("SELECT start, digest FROM {}", reader.from(store::kServiceEdges, sql("minutes = 60"))),
                [&](Timestamp hour, uint64_t digest) {
                  if (has_digest(due, hour, digest)) due.erase(hour);
                });
  SpanHours quiet = due;
  std::erase_if(quiet, [&](const auto& hour) { return !has_digest(backlog.hours, hour.first, hour.second.digest); });
  for (const SpanHours& run : runs_of(quiet, closed)) keep_hours(store_, reader, run);
  if (is_new || !due.empty()) backlog.next_look = now();
  backlog.hours = std::move(due);
}

}  // namespace spanfold::traces
