#include "app/demo_feed.h"

#include <algorithm>

#include "activity/layout/writer.h"
#include "alerts/rule_book.h"
#include "alerts/rules_file.h"
#include "api/intake.h"
#include "base/log.h"
#include "demo/engineering.h"
#include "demo/mark.h"
#include "demo/narrator.h"
#include "demo/shop.h"
#include "demo/storefront.h"
#include "errors/search/ownership.h"
#include "errors/search/search.h"
#include "errors/sourcemaps/catalog.h"
#include "store/catalog.h"
#include "store/tables.h"
#include "team/audit.h"
#include "team/pins.h"
#include "traces/search/span_list.h"

namespace spanfold::app {
namespace {

using namespace std::chrono_literals;

constexpr size_t kDemoTracesPerDay = 40'000;
constexpr size_t kDemoBrowserErrorsPerDay = 1'500;

// Each second's traffic follows from its time alone, so a restart only repeats what is stored.
void generate_demo_traffic(Window window, api::Intake& intake) {
  demo::Narrator narrator(intake, intake);
  for (Timestamp second = window.from; second < window.to; second += 1s) {
    demo::Shop shop(static_cast<uint64_t>(unix_nanos(second)));
    const Window slice{second, second + 1s};
    shop.generate(slice, shop.traces_in(slice, kDemoTracesPerDay), narrator);
    demo::generate_browser_errors(slice, shop.traces_in(slice, kDemoBrowserErrorsPerDay), intake);
  }
}

void store_demo_activity(store::Store& store) {
  activity::WriteAccess access(store, Tenant());
  for (activity::Rows& rows : demo::engineering_activity(now())) {
    activity::upload_rows(access, std::move(rows), demo::demo_version(now()));
  }
}

void store_demo_maps(store::Store& store) {
  std::vector<errors::UploadedMap> maps;
  for (const auto& [file, release, map] : demo::mapped_scripts())
    maps.push_back(errors::store_map(store, Tenant(), {file, release}, map));
  errors::register_maps(store, Tenant(), maps);
}

void store_demo_rules(store::Store& store) {
  constexpr std::string_view kRules = R"(rules:
    slow requests: {on: spans, filters: [entry=true], measure: p99, above: 1s, window: 1h, by: service}
    no checkouts: {on: spans, filters: [service=checkout], below: 1, window: 1h}
    new errors: {on: new_error, filters: [origin=true]})";
  std::vector<alerts::Rule> rules = alerts::read_rules_file(kRules, {});
  alerts::save_rules(store, Tenant(), rules);
}

// The slowest trace is pinned, and the commonest error has an owner.
void store_demo_teamwork(store::Store& store) {
  store::Reader reader(store, Tenant());
  const auto note = [&](const char* action, std::string target, const char* detail) {
    team::add_to_audit(store, Tenant(), {now(), "demo", action, std::move(target), detail});
  };
  if (!team::read_audit(reader, 1, "").empty()) return;
  const Window lately{now() - 30min, now()};
  const traces::SpanPage slowest =
      list_spans(reader, traces::SpanQuery{lately}, traces::Order::kDuration, 1, std::nullopt);
  for (const traces::StoredSpan& span : slowest.spans.spans())
    note("trace.pin", team::pin(store, Tenant(), span.sent.trace_id, {}).trace_id.hex(), "");
  reader.select(sql("SELECT fingerprint FROM {} GROUP BY fingerprint ORDER BY count() DESC LIMIT 1",
                    errors::Search::plan(reader, Window{}).from(reader)),
                [&](errors::Fingerprint group) {
                  errors::set_ownership(store, Tenant(), group,
                                        {.assignee = "operator", .note = "The commonest error of the demo."});
                  note("error.assign", group.hex(), "operator");
                });
}

void refuse_real_data(store::Store& store) {
  const auto refuse_any = [&](const store::Table& table, const Sql& is_real, const store::Table& named) {
    if (!store::holds_any(store.engine(), table, sql("tenant != {} OR {}", Tenant().name(), is_real), {})) return;
    throw WrongCall(fmt::format(
        "--demo would mix generated data with this store's own ({}): give it a new --data, or serve without it",
        named.public_name()));
  };
  for (const store::Table* table : store::all_tables()) {
    if (table->dictionary != nullptr) {
      refuse_any(*table->dictionary, sql("is_resource AND NOT mapContains(attributes, {})", demo::kDemoMark.key),
                 *table);
    } else if (!table->attributes.empty()) {
      refuse_any(*table, sql("NOT JSONHas(resource, {})", demo::kDemoMark.key), *table);
    }
  }
  for (const activity::Table& table : activity::tables())
    refuse_any(table.stored(), sql("version > {}", demo::kLastDemoVersion), table.stored());
}

}  // namespace

DemoFeed::DemoFeed(const api::Services& services) : services_(services), fed_until_(align_down(now(), 1s) - 24h) {
  refuse_real_data(services.store);
  log::info("generating a day of demo traffic");
  store_demo_activity(services.store);
  store_demo_maps(services.store);
  catch_up();
  store_demo_rules(services.store);
  store_demo_teamwork(services.store);
}

void DemoFeed::catch_up() {
  for (const Timestamp present = align_down(now(), 1s); fed_until_ < present;) {
    const Window window{fed_until_, std::min(fed_until_ + 4h, present)};
    api::Intake intake(services_, Tenant());
    generate_demo_traffic(window, intake);
    intake.commit();
    fed_until_ = window.to;
  }
}

}  // namespace spanfold::app
