#pragma once

#include <random>

#include "ingest/committer.h"
#include "support/test_store.h"
#include "traces/layout/span_batch.h"
#include "traces/search/plain_model.h"

namespace spanfold::traces {

// Random traces over three days that sit on every boundary, and random questions about them.
class AwkwardTraces {
 public:
  explicit AwkwardTraces(uint64_t seed) : random_(seed) {
    for (int i = 0; i < 250; ++i) add_trace();
    add_flood();
    store_with_repeats();
  }

  const Tenant& tenant() const { return tenant_; }
  const PlainSpans& spans() const { return spans_; }
  Timestamp midnight() const { return midnight_; }

  size_t below(size_t bound) { return random_() % bound; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Question any_query() {
    const auto edge = [this] { return below(3) == 0 ? any_span().start + Duration(below(2)) : any_time(); };
    const auto [from, to] = std::minmax({edge(), edge()});
    Question query{below(8) == 0 ? Window() : Window{from, to}};
    for (int terms = pick({0, 0, 1, 1, 1, 2, 3}); terms > 0; --terms) query.terms.push_back(any_term());
    return query;
  }

 private:
  using Text = const char*;

  const PlainSpan& any_span() { return spans_[below(spans_.size())]; }

  Timestamp any_time() {
    using namespace std::chrono_literals;
    const Timestamp time = midnight_ - 30h + Duration(below(Duration(60h).count()));
    return align_down(time, pick<Duration>({1ns, 1ns, 10s, 1min, 5min, 1h, 1h, 24h})) +
           pick<Duration>({0ns, 0ns, -1ns, 1ns});
  }

  Term any_term() {
    using enum Term::Operator;
    if (below(10) == 0)
      return {pick<Text>({"min_duration", "max_duration"}), kEquals, pick<Text>({"0ns", "1ms", "2s"})};
    const Term::Operator comparison = pick({kAtLeast, kAtMost, kAbove, kBelow});
    if (below(20) == 0) return {"duration", comparison, pick<Text>({"1ms", "0.5s"})};
    if (below(8) == 0)
      return {pick<Text>({"attr.size", "attr.size", "http_status", "pid"}), comparison,
              pick<Text>({"10", "404", "-1.5", "7"})};
    if (below(10) == 0) return {"attr.tags", pick({kEquals, kDiffers}), pick<Text>({"a", "ab", ""})};
    const auto& keys = any_span().keys;
    const auto& [key, value] = *std::next(keys.begin(), static_cast<int>(below(keys.size())));
    const Term::Operator op = pick({kEquals, kEquals, kEquals, kDiffers, kContains});
    return {key, op, op == kContains ? to_lower(value.substr(value.size() / 2)) : value};
  }

  void add_trace() {
    using namespace std::chrono_literals;
    const TraceId id{below(2) == 0 ? Uint128{random_()} : Uint128{random_()} << 64 | random_()};
    const Timestamp start = below(6) == 0 && !spans_.empty() ? any_span().start : any_time();
    const bool rootless = below(5) == 0;
    for (uint64_t i = 0, count = 1 + below(6); i < count; ++i) {
      const auto delay = pick<Duration>({0ns, 0ns, 1ns, 3ms, -2ms, 61s, 7min, below(3) == 0 ? 26h : 0h});
      const bool is_root = !rootless && (i == 0 || below(12) == 0);
      add_span(id, {below(15) == 0 ? 1 : i + 1}, {is_root ? 0U : 1U}, start + delay);
    }
  }

  // One old trace whose spans fill the newest end.
  void add_flood() {
    using namespace std::chrono_literals;
    add_span({7}, {1}, {}, midnight_ - 29h);
    for (uint64_t i = 2; i < 300; ++i) add_span({7}, {i}, {1}, midnight_ + 30h - i * 1s);
  }

  void add_span(TraceId trace_id, SpanId span_id, SpanId parent, Timestamp start) {
    // The span's number makes it differ from every other, but a few durations are the same.
    const auto duration =
        Duration(span_id.value == 1 ? spans_.size() * 1'000'003 : pick({0, 1'000'000, 1'999'999'999}));
    PlainSpan span{trace_id, span_id, parent, start, duration};
    const auto maybe = [&](Text key, std::initializer_list<Text> values) {
      if (below(3) != 0) span.keys[key] = pick(values);
    };
    span.keys = {{"trace_id", trace_id.hex()},
                 {"service", pick<Text>({"cart", "cart", "Checkout", "it's \\ 100%_\t<b>"})},
                 {"name", below(60) == 0 ? "rare" : pick<Text>({"query", "render", "résumé", "\\N"})},
                 {"kind", std::string(kKindNames[below(5)])},
                 {"status", pick<Text>({"unset", "unset", "ok", "error"})},
                 {"root", parent ? "false" : "true"}};
    maybe("method", {"GET", "POST"});
    maybe("http_status", {"200", "404", "503"});
    maybe("env", {"prod", "staging"});
    maybe("namespace", {"shop"});
    maybe("version", {"1.0", "1.10"});
    maybe("pid", {"10", "11"});
    maybe("tid", {"1", "2"});
    maybe("attr.user.id", {"u1", "u2", "u17"});
    maybe("attr.zone", {"east", "west"});
    maybe("attr.size", {"7", "10", "-1.5", "500.25", "1e3", "large"});
    maybe("attr.tags", {R"(["a"])", R"(["ab","b"])", "a", ""});
    if (span.get("service") == "cart") span.keys["attr.db"] = span.get("name") == "query" ? "orders" : "users";
    if (below(2) == 0)
      span.keys["attr.pod"] = fmt::format("pod-{}", start.time_since_epoch() / std::chrono::hours(9) % 5);
    span.keys["entry"] = !parent || span.get("kind") == "server" || span.get("kind") == "consumer" ? "true" : "false";
    const bool failed =
        span.get("status") == "error" || (span.get("status") == "unset" && span.get("http_status") == "503");
    span.keys["error"] = failed ? "true" : "false";
    spans_.push_back(std::move(span));
  }

  // Sends the spans in random order, some of them twice, so that traces are spread over parts. Two writers take turns,
  // and each learns its own shapes as it goes.
  void store_with_repeats() {
    PlainSpans sent = spans_;
    for (int i = 0; i < 100; ++i) sent.push_back(any_span());
    std::ranges::shuffle(sent, random_);
    ingest::Committer committer(test_store());
    std::array<Shaper, 2> shapers;
    for (size_t first = 0; first < sent.size(); first += 500) {
      ingest::Delivery delivery;
      auto batch =
          std::make_unique<SpanBatch>(tenant_, std::chrono::days(30), delivery.tally, shapers[first / 500 % 2]);
      for (size_t i = first; i < std::min(sent.size(), first + 500); ++i) send(sent[i], *batch);
      delivery.batches.push_back(std::move(batch));
      committer.commit(std::move(delivery));
    }
  }

  static void send(const PlainSpan& span, SpanSink& sink) {
    std::vector<Attribute> resource;
    std::vector<Attribute> own;
    const auto put = [&](std::vector<Attribute>& into, Text attribute, Text key, ValueType type = ValueType::kString) {
      if (span.keys.contains(key)) into.push_back({attribute, {type, span.keys.at(key)}});
    };
    put(resource, "service.name", "service");
    put(resource, "deployment.environment.name", "env");
    put(resource, "service.namespace", "namespace");
    put(resource, "service.version", "version");
    put(resource, "process.pid", "pid", ValueType::kInt);
    put(own, "http.request.method", "method");
    put(own, "http.response.status_code", "http_status", ValueType::kInt);
    put(own, "thread.id", "tid", ValueType::kInt);
    put(own, "user.id", "attr.user.id");
    put(own, "db", "attr.db");
    put(resource, "pod", "attr.pod");
    put(own, "tags", "attr.tags", span.get("attr.tags").starts_with('[') ? ValueType::kArray : ValueType::kString);
    put(own, "size", "attr.size",
        span.get("attr.size") == "7"          ? ValueType::kInt
        : span.get("attr.size").contains('.') ? ValueType::kDouble
                                              : ValueType::kString);
    // A span's own attribute hides its resource's.
    const bool hides = span.span_id.value % 2 == 0 && span.keys.contains("attr.zone");
    if (hides) resource.push_back({"zone", Value::of_string("east")});
    put(hides ? own : resource, "zone", "attr.zone");

    sink.set_origin({resource});
    sink.add({.trace_id = span.trace_id,
              .span_id = span.span_id,
              .parent_span_id = span.parent_span_id,
              .name = span.keys.at("name"),
              .kind = SpanKind(std::ranges::find(kKindNames, span.get("kind")) - kKindNames.begin()),
              .start = span.start,
              .end = span.start + span.duration,
              .status = SpanStatus(std::ranges::find(kStatusNames, span.get("status")) - kStatusNames.begin()),
              .attributes = own});
  }

  std::mt19937_64 random_;
  Tenant tenant_ = fresh_tenant();
  Timestamp midnight_ = align_down(now(), std::chrono::days(1)) - std::chrono::days(3);
  PlainSpans spans_;
};

}  // namespace spanfold::traces
