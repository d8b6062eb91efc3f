#include "cli/demo_feed.h"

#include <algorithm>

#include "activity/writer.h"
#include "base/log.h"
#include "cli/command.h"
#include "demo/engineering.h"
#include "demo/mark.h"
#include "demo/shop.h"
#include "demo/storefront.h"
#include "server/intake.h"
#include "store/catalog.h"

namespace spanfold::cli {
namespace {

using namespace std::chrono_literals;

constexpr size_t kDemoTracesPerDay = 40'000;
constexpr size_t kDemoBrowserErrorsPerDay = 1'500;

// Each second's traffic follows from its time alone, so a restart only repeats what is stored.
void generate_demo_traffic(Window window, server::Intake& intake) {
  for (Timestamp second = window.from; second < window.to; second += 1s) {
    demo::Shop shop(static_cast<uint64_t>(unix_nanos(second)));
    const Window slice{second, second + 1s};
    shop.generate(slice, shop.traces_in(slice, kDemoTracesPerDay), intake);
    demo::generate_browser_errors(slice, shop.traces_in(slice, kDemoBrowserErrorsPerDay), intake);
  }
}

void store_demo_activity(store::Store& store) {
  activity::WriteAccess access(store, Tenant());
  for (activity::Rows& rows : demo::engineering_activity(now())) {
    activity::upload_rows(access, std::move(rows), demo::demo_version(now()));
  }
}

void refuse_real_data(store::Store& store) {
  const auto params = engine::Params()
                          .set("tenant", Tenant().name())
                          .set("mark", demo::kDemoMark.key)
                          .set("version", demo::kLastDemoVersion);
  const auto refuse_any = [&](std::string_view table, std::string_view is_real) {
    const std::string where = fmt::format("WHERE tenant != {{tenant:String}} OR {}", is_real);
    if (!store::holds_any(store.engine(), table, where, params, {})) return;
    throw WrongCall(fmt::format(
        "--demo would mix generated data with this store's own ({}): give it a new --data, or serve without it",
        table));
  };
  for (const char* table : {"spans", "error_events"}) refuse_any(table, "NOT JSONHas(resource, {mark:String})");
  for (const activity::Table& table : activity::tables()) refuse_any(table.stored_name(), "version > {version:Int64}");
}

}  // namespace

DemoFeed::DemoFeed(const server::Services& services) : services_(services), fed_until_(align_down(now(), 1s) - 24h) {
  refuse_real_data(services.store);
  log::info("generating a day of demo traffic");
  store_demo_activity(services.store);
  catch_up();
  live_.emplace("demo", 2s, [this](const std::stop_token&) { catch_up(); });
}

void DemoFeed::catch_up() {
  for (const Timestamp present = align_down(now(), 1s); fed_until_ < present;) {
    const Window window{fed_until_, std::min(fed_until_ + 4h, present)};
    server::Intake intake(services_, Tenant());
    generate_demo_traffic(window, intake);
    intake.commit();
    fed_until_ = window.to;
  }
}

}  // namespace spanfold::cli
