#include "sync/worker.h"

#include <thread>

#include "base/json.h"
#include "base/log.h"
#include "base/status.h"
#include "sync/checkpoint.h"
#include "sync/requirements.h"

namespace spanfold::sync {
namespace {

using namespace std::chrono_literals;

constexpr const char* kSyncPath = "/api/v1/activity/sync";
// How often an idle worker tells the server that the store is still fresh.
constexpr Duration kHeartbeat = 5s;

// A refusal is tried again outside the transaction.
client::Options without_retries(client::Options options) {
  options.retry_time = {};
  return options;
}

class Worker {
 public:
  explicit Worker(const Options& options) : options_(options), server_(without_retries(options.server)) {}

  void run() {
    std::string outage;
    while (true) {
      try {
        const bool caught_up = step();
        if (!std::exchange(outage, "").empty()) log::info("syncing again");
        if (caught_up && options_.mode != Mode::kFollow) return;
        if (caught_up) std::this_thread::sleep_for(options_.poll_interval);
      } catch (const Error& error) {
        if (!is_outage(error)) explain(error);
        if (std::exchange(outage, error.what()) != error.what()) log::warning("{}; trying again", outage);
        database_.reset();
        std::this_thread::sleep_for(std::max<Duration>(options_.poll_interval, 100ms));
      }
    }
  }

 private:
  bool is_snapshot() const { return options_.mode == Mode::kSnapshot; }

  // A run with an end shouldn't hang on a mistyped address. A server that let us in before may just be full.
  bool is_outage(const Error& error) const {
    if (!started_) return options_.mode == Mode::kFollow && is_retryable(error.fault());
    return is_retryable(error.fault()) || (!database_ && error.fault() == Fault::kUnauthorized);
  }

  // A column, a privilege or the stream may have gone since the start, which the checks put better.
  [[noreturn]] void explain(const Error& error) {
    if (database_) check_requirements();
    throw error;
  }

  void check_requirements() { (is_snapshot() ? require_for_snapshot : require_for_following)(*database_); }

  // Returns whether the store has caught up.
  bool step() {
    if (!database_) {
      database_.emplace(options_.postgres);
      check_requirements();
    }
    bool caught_up = false;
    database_->transaction([&] { caught_up = run_round(); });
    started_ = true;
    if (!is_snapshot() && now() >= slid_at_ + options_.slide_interval) {
      check_requirements();
      database_->transaction([&] {
        take_turn(*database_);
        slide_partitions(*database_);
      });
      slid_at_ = now();
    }
    return caught_up;
  }

  // The version is handed out during this worker's turn and before it reads a row. So of two readings of one row, the
  // later always has the higher version, in whatever order they reach the store.
  bool run_round() {
    take_turn(*database_);
    const json::value reply = server_.get(kSyncPath);
    version_ = parse_time(reply.at("version").as_string(), now()).value();
    checkpoint_version_ = reply.at("checkpoint_version").as_string();
    checkpoint_ = Checkpoint::from_json(reply.at("checkpoint"));
    if (options_.pruned_after) checkpoint_.kept_before = std::max(checkpoint_.kept_before, keep_before());

    const std::string mark =
        is_snapshot() ? database_->value("SELECT 'snapshot ' || 'events'::regclass::oid") : read_mark(*database_);
    if (needs_whole_copy(mark)) {
      for (const activity::Table& table : activity::tables()) checkpoint_.begin_copy(table, version_);
    }
    if (checkpoint_.mark.empty()) {
      begin_first_copy(mark);
      return false;
    }
    const size_t changes = is_snapshot() ? 0 : send_changes();
    const bool copying = !checkpoint_.copies.empty();
    // Without the stream, a copy is as old as its beginning.
    const Timestamp complete_as_of = is_snapshot() && copying ? checkpoint_.copies.front().began : version_;
    continue_copies();

    checkpoint_.previous_mark = mark;
    checkpoint_.mark = changes == 0 ? mark : format_time(version_);
    const bool caught_up = checkpoint_.copies.empty() && changes < options_.batch_rows;
    if (changes > 0 || copying || (!is_snapshot() && now() >= reported_at_ + kHeartbeat)) {
      report(caught_up ? std::optional(complete_as_of) : std::nullopt);
    }
    if (changes > 0) move_mark(*database_, mark, checkpoint_.mark);
    return caught_up;
  }

  bool needs_whole_copy(const std::string& mark) {
    if (checkpoint_.is_at(mark)) {
      return !started_ && (options_.copy_again || (is_snapshot() && checkpoint_.copies.empty()));
    }
    if (checkpoint_.mark.empty()) return true;
    // An install that is still under way has its own message.
    check_requirements();
    if (was_copying_ && !checkpoint_.copies.empty()) {
      fail(Fault::kInvalid, "another sync is in the way: one database's stream feeds one tenant of one store");
    }
    if (!is_snapshot()) log::warning("the store has missed changes, as after a restore or an install: copying again");
    return true;
  }

  // It is noted before any row is sent, so that the next worker doesn't take those for uploads.
  void begin_first_copy(const std::string& mark) {
    const json::value status = server_.get("/api/v1/activity/status");
    for (const json::value& table : status.at("tables").as_array()) {
      if (table.at("rows") == 0 || options_.replace || started_) continue;
      fail(Fault::kInvalid,
           "the tenant has rows of {} that a first copy would delete: sync to another --tenant, or add --replace",
           std::string_view(table.at("name").as_string()));
    }
    checkpoint_.mark = checkpoint_.previous_mark = mark;
    checkpoint_.replaces = options_.replace;
    report(std::nullopt);
  }

  size_t send_changes() {
    const auto changes = take_changes(*database_, options_.batch_rows);
    size_t count = 0;
    for (const activity::Table& table : activity::tables()) {
      const auto found = changes.find(table.name);
      if (found == changes.end()) continue;
      count += found->second.count;
      send(table, read_changed_rows(*database_, table, found->second));
      if (found->second.truncated) checkpoint_.begin_copy(table, version_);
    }
    return count;
  }

  void continue_copies() {
    for (size_t room = options_.batch_rows; room > 0 && !checkpoint_.copies.empty();) {
      Copy& copy = checkpoint_.copies.front();
      const activity::Table& table = *copy.table;
      const Batch batch = read_next_rows(*database_, table, copy.after, room);
      send(table, batch);
      copy.after = batch.last_key;
      copy.rows += batch.rows;
      room -= batch.rows;
      if (room == 0) {
        options_.on_progress({table.name, copy.rows, fraction_before(*database_, table, copy.after), false, 0});
        return;
      }
      // GitLab prunes its oldest events.
      const Timestamp pruned_before = table.is_events() && !checkpoint_.replaces ? oldest_event(*database_) : kEarliest;
      const json::value swept =
          server_.post(fmt::format("{}/sweep/{}", kSyncPath, table.name), json::object(),
                       {{"version", format_time(copy.began)},
                        {"keep_before", format_time(std::max(checkpoint_.kept_before, pruned_before))},
                        {"replace", fmt::format("{}", checkpoint_.replaces)}});
      options_.on_progress({table.name, copy.rows, 1, true, swept.at("deleted").to_number<uint64_t>()});
      checkpoint_.copies.erase(checkpoint_.copies.begin());
    }
  }

  Timestamp keep_before() const {
    return options_.pruned_after ? std::max(version_ - *options_.pruned_after, kEarliest) : kEarliest;
  }

  void send(const activity::Table& table, const Batch& batch) {
    const client::Query query{
        {"columns", batch.columns}, {"version", format_time(version_)}, {"keep_before", format_time(keep_before())}};
    for (const std::string& piece : batch.pieces) {
      const json::value reply = parse_json(
          server_.send({"POST", fmt::format("/api/v1/activity/rows/{}", table.name), query, "text/csv", piece}));
      if (const auto nulled = reply.at("nulled_values").to_number<uint64_t>(); nulled > 0) {
        log::warning("{} values of {} are stored as NULL, being out of range or of another type", nulled, table.name);
      }
    }
  }

  void report(const std::optional<Timestamp>& synced_at) {
    json::object pending;
    if (!is_snapshot() && !synced_at) {
      for (const auto& [table, count] : read_backlog(*database_).pending) pending[table] = count;
    }
    client::Query query{{"version", format_time(version_)}, {"replaces", checkpoint_version_}};
    if (synced_at) query.emplace_back("synced_at", format_time(*synced_at));
    server_.post(kSyncPath, json::object{{"checkpoint", checkpoint_.to_json()}, {"pending", pending}}, query);
    reported_at_ = now();
    was_copying_ = !checkpoint_.copies.empty();
  }

  const Options& options_;
  client::Client server_;
  std::optional<Postgres> database_;
  bool started_ = false;      // A round has succeeded.
  bool was_copying_ = false;  // At the last report, a copy was under way.
  Timestamp reported_at_;
  Timestamp slid_at_;

  // Of the current round.
  Timestamp version_;
  Checkpoint checkpoint_;
  std::string checkpoint_version_;
};

}  // namespace

void run_worker(const Options& options) { Worker(options).run(); }

}  // namespace spanfold::sync
