#include "engine/embedded/embedded.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/log.h"
#include "base/periodic.h"
#include "engine/embedded/config.h"
#include "engine/embedded/connection.h"
#include "engine/embedded/disk_reserve.h"
#include "engine/embedded/write_guard.h"

namespace spanfold::engine {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Readies the directory for the engine, and returns the arguments that open it.
std::vector<std::string> prepare(const fs::path& directory, const Limits& limits) {
  // A full disk can leave an empty mutation_N.txt, which would stop the engine from starting.
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    const bool is_mutation = entry.path().filename().native().starts_with("mutation_") && entry.is_regular_file();
    if (is_mutation && entry.file_size() == 0) fs::remove(entry);
  }
  const fs::path config = directory / "config.xml";
  // Left alone when it is right, since the disk may be full.
  if (const std::string wanted = embedded_config(limits); !fs::exists(config) || read_file(config) != wanted) {
    replace_file(config, wanted);
  }
  return {"--path=" + directory.native(), "--config-file=" + config.native()};
}

class EmbeddedEngine final : public Engine {
 public:
  EmbeddedEngine(const fs::path& directory, const Limits& limits)
      : limits_(limits), directory_(directory, O_RDONLY), reserve_(directory), arguments_(prepare(directory, limits)) {
    anchor_.run({.sql = "CREATE DATABASE IF NOT EXISTS spanfold"});
    watch_disk();
  }

  Output run(const Statement& statement) override {
    // KILL QUERY doesn't reach the merge of an OPTIMIZE, which can take many minutes.
    std::jthread interrupter;
    const std::stop_callback on_cancel(
        statement.sql.starts_with("OPTIMIZE") ? statement.cancel : std::stop_token(),
        [&] { interrupter = std::jthread([this](const std::stop_token& ended) { interrupt_merges(ended); }); });
    Output output;
    with_connection(statement.workload, statement.cancel, [&](Connection& held) { output = held.run(statement); });
    return output;
  }

  void stream(const Statement& statement, const std::function<void(std::string_view)>& consume) override {
    with_connection(statement.workload, statement.cancel, [&](Connection& held) { held.stream(statement, consume); });
  }

  void insert(std::string_view table, std::span<const std::string> blocks) override {
    if (reserve_.check_low()) {
      fail(Fault::kUnavailable, "less than {} of the store's disk is free: free some, or lower --retention",
           format_size(DiskReserve::kFloor));
    }
    with_connection(Workload::kIngest, {}, [&](Connection& held) { held.insert(table, blocks); });
    // The engine syncs a new part's own files, but not those of its projections.
    directory_.check(syncfs(directory_.descriptor()) == 0, "sync");
    // The engine's allocator keeps what a huge block took for some seconds, and the next one may need that room.
    const auto is_huge = [&](const std::string& block) { return block.size() > limits_.memory / 128; };
    if (std::ranges::any_of(blocks, is_huge)) run({.sql = "SYSTEM JEMALLOC PURGE", .workload = Workload::kIngest});
  }

 private:
  // Lends a connection, and takes it back only if all went well: after a failure it may hold another caller's
  // output, and after a cancellation a KILL may still be on its way.
  void with_connection(Workload workload, const std::stop_token& cancel, const std::function<void(Connection&)>& use) {
    if (cancel.stop_requested()) fail(Fault::kCancelled, "the query was cancelled");
    std::unique_ptr<Connection> connection = take_connection(workload);
    {
      // The statement may not have begun when the first KILL arrives, so it is repeated until the statement ends.
      std::jthread killer;
      const std::stop_callback on_cancel(cancel, [&] {
        killer = std::jthread([this, tag = connection->tag()](const std::stop_token& ended) { kill(tag, ended); });
      });
      use(*connection);
    }
    if (cancel.stop_requested()) return;
    const std::lock_guard lock(mutex_);
    idle_[std::to_underlying(workload)].push_back(std::move(connection));
  }

  std::unique_ptr<Connection> take_connection(Workload workload) {
    if (const std::lock_guard lock(mutex_); !idle_[std::to_underlying(workload)].empty()) {
      auto& idle = idle_[std::to_underlying(workload)];
      std::unique_ptr<Connection> connection = std::move(idle.back());
      idle.pop_back();
      return connection;
    }
    std::vector<std::string> arguments = arguments_;
    // By default a query gets a thread for each free GiB, which under the usual --max-memory is one in all.
    arguments.push_back(fmt::format("--max_threads_min_free_memory_per_thread={}", 256 * kMiB));
    for (const auto& [name, value] : statement_settings(workload, limits_)) {
      arguments.push_back(fmt::format("--{}={}", name, value));
    }
    auto connection = std::make_unique<Connection>(std::move(arguments));
    connection->run({.sql = "USE spanfold"});
    return connection;
  }

  void kill(const std::string& tag, const std::stop_token& ended) noexcept {
    try {
      do {
        run({"KILL QUERY WHERE Settings['log_comment'] = {tag:String} ASYNC", Params().set("tag", tag)});
      } while (sleep_for(100ms, ended));
    } catch (const Error& error) {
      log::warning("can't cancel a query: {}", error.what());
    }
  }

  void interrupt_merges(const std::stop_token& ended) noexcept {
    try {
      run({.sql = "SYSTEM STOP MERGES"});
      while (sleep_for(1s, ended)) continue;
      if (!merges_held_) run({.sql = "SYSTEM START MERGES"});
    } catch (const Error& error) {
      log::warning("can't cancel a merge: {}", error.what());
    }
  }

  void watch_disk() {
    const bool low = reserve_.check_low();
    if (low == merges_held_) return;
    run({.sql = low ? "SYSTEM STOP MERGES" : "SYSTEM START MERGES"});
    merges_held_ = low;
    log::warning("{}", low ? "the disk is nearly full: refusing writes" : "the disk has room again: taking writes");
  }

  const Limits limits_;
  const File directory_;
  const DiskReserve reserve_;
  const std::vector<std::string> arguments_;
  Connection anchor_{arguments_};  // The engine shuts down with its last connection.

  std::mutex mutex_;
  std::array<std::vector<std::unique_ptr<Connection>>, 4> idle_;  // By workload; guarded by mutex_.

  std::atomic<bool> merges_held_ = false;
  Periodic disk_watch_{"watching the disk", 1s, [this](const std::stop_token&) { watch_disk(); }};
};

}  // namespace

std::unique_ptr<Engine> open_embedded(const fs::path& directory, const Limits& limits) {
  fs::create_directories(directory);
  exit_on_failed_writes(directory);
  return std::make_unique<EmbeddedEngine>(fs::canonical(directory), limits);
}

std::string embedded_version() { return Chdb::library().version(); }

}  // namespace spanfold::engine
