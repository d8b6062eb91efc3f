#pragma once

#include <fstream>
#include <random>

#include <gmock/gmock.h>

#include "base/periodic.h"
#include "store/catalog.h"
#include "store/rollups/tiers.h"
#include "store/tables.h"
#include "store/upkeep/verify.h"
#include "support/eventually.h"
#include "support/seed.h"
#include "support/test_store.h"
#include "traces/layout/span_batch.h"

namespace spanfold::store {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using std::chrono::days;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

// A store of the test's own, since these tests drop, damage and reopen all of it.
class OwnStore : public testing::Test {
 protected:
  const Timestamp noon = align_down(now(), days(1)) - days(3) + 12h;
  const Day day = day_of(noon);
  const Tenant tenant;

  void SetUp() override { shared_store->TearDown(); }

  Store& store() {
    if (!store_) store_.emplace(place_->options());
    return *store_;
  }
  void close() { store_.reset(); }
  void start_afresh() {
    close();
    place_.emplace();
  }
  fs::path directory() const { return place_->options().directory; }
  fs::path scratch(std::string_view name) const { return scratch_.path() / name; }

  std::string text(const std::string& sql) { return query_text(store().engine(), sql); }

  // One part of `count` spans, a millisecond apart.
  void add_spans(Timestamp start, uint64_t count, const Tenant& owner = {}, Attributes attributes = {},
                 Attributes resource = {}) {
    Tally tally;
    traces::SpanBatch batch(owner, days(3650), tally, test_shaper());
    batch.set_origin({.resource = resource});
    for (uint64_t i = 0; i < count; ++i, start += 1ms) {
      batch.add({.trace_id = {random_() % 50 + 1},
                 .span_id = {random_()},
                 .name = i % 2 == 0 ? "read" : "write",
                 .start = start,
                 .end = start + Duration(random_() % 1'000'000),
                 .attributes = attributes});
    }
    const std::vector<EntryKey> lost = find_lost_entries(store(), kSpanShapes, batch.entries()->keys);
    if (!lost.empty()) store().engine().insert(kSpanShapes.name, std::vector{batch.entries()->encode()});
    store().engine().insert(kSpans.name, std::vector{batch.encode()});
  }

  // The statement that counts every span, through one rollup as far as its coverage allows.
  static Sql counting_sql(Reader& reader, std::string_view rollup) {
    const auto count = [](const Sql& from, bool is_raw) {
      return is_raw ? sql("SELECT count() AS n FROM {}", from) : sql("SELECT sum(span_count) AS n FROM {}", from);
    };
    const TieredSelect select{kSpans, [](Window) { return sql("true"); }, sql("true"), count};
    return sql("SELECT sum(n) FROM ({})", select_tiers(reader, Window(), {{rollup, 60min}}, select));
  }

  // The count and what served it: `30 facets_hourly raw`.
  std::string counted_through(std::string_view rollup) {
    Reader reader(store(), tenant);
    std::string answer;
    reader.select(counting_sql(reader, rollup), [&](uint64_t count) { answer = std::to_string(count); });
    for (const std::string& source : reader.meta().served_by) answer += " " + source;
    return answer;
  }

  // Raw rows first, then each rollup that counts spans.
  std::string counts() {
    return text(R"(
        SELECT count(), (SELECT sum(span_count) FROM facets_5min), (SELECT sum(span_count) FROM facets_hourly),
               (SELECT sum(span_count) FROM facets_daily)
        FROM span_rows)");
  }

  // Oldest first.
  std::vector<fs::path> parts() {
    std::vector<fs::path> paths;
    each_row(store().engine(),
             {.sql = "SELECT path FROM system.parts WHERE table = 'span_rows' AND active ORDER BY name"},
             [&](const std::string& path) { paths.emplace_back(path); });
    return paths;
  }

 private:
  ScratchDirectory scratch_;
  std::optional<ScratchPlace> place_{std::in_place};
  std::optional<Store> store_;
  std::mt19937_64 random_{test_seed()};
};

// For tests that touch the store's files, or change its schema by hand.
class EmbeddedStore : public OwnStore {
 protected:
  void SetUp() override {
    if (on_clickhouse()) GTEST_SKIP() << "needs the embedded engine";
    OwnStore::SetUp();
  }
};

}  // namespace spanfold::store
