#include <csignal>

#include <fmt/core.h>

#include "base/json.h"
#include "base/log.h"
#include "base/size.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"
#include "sync/installation.h"
#include "sync/requirements.h"
#include "sync/stream.h"
#include "sync/worker.h"

namespace spanfold::cli {
namespace {

constexpr const char* kDsnUsage = "--postgres DSN";
constexpr const char* kDsnHelp = "The database: postgresql://USER@HOST/NAME, or key=value pairs";

// `install` and `uninstall`.
struct SchemaChange {
  std::string (*script)();
  void (*apply)(sync::Postgres&);
  std::string_view outcome;
};

void add_schema_change(Command& command, const SchemaChange& change) {
  const std::string& dsn = command.text(kDsnUsage, kDsnHelp);
  const bool& dry_run = command.flag("--dry-run", "Print the SQL, and change nothing");
  const ApiOptions unused(command);  // So that one set of flags serves every `sync` command.
  command.action([change, &dsn, &dry_run] {
    if (dry_run) {
      fmt::print("{}", change.script());
      return kDone;
    }
    if (dsn.empty()) throw WrongCall("--postgres is required");
    sync::Postgres database(dsn);
    change.apply(database);
    fmt::print("{}\n", change.outcome);
    return kDone;
  });
}

// A bar for the table that is being copied, and a line for each that is done.
class CopyDisplay {
 public:
  void operator()(const sync::CopyProgress& copy) {
    constexpr uint64_t kSteps = 1000;
    if (copy.done) {
      bar_.reset();
      log::info(
          "copied {} rows of {}{}", format_count(copy.rows), copy.table,
          copy.deleted == 0 ? "" : fmt::format(", and deleted {} that PostgreSQL lacks", format_count(copy.deleted)));
      return;
    }
    if (!bar_) bar_.emplace(copy.table, kSteps);
    bar_->update(static_cast<uint64_t>(copy.fraction * kSteps), format_count(copy.rows) + " rows");
  }

 private:
  std::optional<Progress> bar_;
};

struct WorkerFlags {
  Command& command;
  const std::string& dsn = command.required(kDsnUsage, kDsnHelp);
  const bool& once = command.flag("--once", "Exit when the store has caught up");
  const bool& snapshot = command.flag("--snapshot", "Copy every table once and exit: needs no triggers or writes");
  const bool& copy_again =
      command.flag("--copy-again", "Begin with a whole copy, for changes that bypassed the triggers");
  const bool& replace = command.flag("--replace", "Let a first copy delete the activity that the tenant has");
  const bool& keep_pruned = command.flag("--keep-pruned", "Keep old events that PostgreSQL deletes");
  const Duration& pruned_after = command.duration("--pruned-after DURATION", "How old, for --keep-pruned", "30d");
  const uint64_t& batch = command.number("--batch ROWS", "The most rows in one step", "250000");
  const Duration& poll = command.duration("--poll DURATION", "The pause once the store has caught up", "1s");
  const Duration& slide = command.duration("--slide DURATION", "How often the stream moves to a new partition", "1m");

  sync::Options options(const ApiOptions& api) const {
    constexpr uint64_t kLargestBatch = 1'000'000;
    if (batch == 0 || batch > kLargestBatch)
      throw WrongCall("--batch must be from 1 to " + format_count(kLargestBatch));
    return {.postgres = dsn,
            .server = api.options(),
            .mode = snapshot ? sync::Mode::kSnapshot
                    : once   ? sync::Mode::kOnce
                             : sync::Mode::kFollow,
            .copy_again = copy_again,
            .replace = replace,
            .pruned_after = keep_pruned ? std::optional(pruned_after) : std::nullopt,
            .batch_rows = batch,
            .poll_interval = poll,
            .slide_interval = slide};
  }
};

void add_worker(Command& command) {
  const WorkerFlags flags{command};
  const ApiOptions api(command);
  command.action([flags, api] {
    sync::Options options = flags.options(api);
    CopyDisplay display;
    options.on_progress = std::ref(display);
    if (options.mode == sync::Mode::kFollow) {
      // There is nothing to finish: the next worker carries on.
      for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { std::_Exit(kDone); });
    }
    sync::run_worker(options);
    return kDone;
  });
}

// The server knows only what a worker last told it.
void add_stream_status(json::object& status, const std::string& dsn) {
  sync::Postgres database(dsn);
  sync::require_tables(database);
  status["stream"] = nullptr;
  if (!sync::has_stream(database)) return;
  sync::Backlog backlog = sync::read_backlog(database);
  status["stream"] = {{"bytes", backlog.stream_bytes}, {"oldest_pending_s", backlog.oldest_s}};
  for (json::value& entry : status.at("tables").as_array()) {
    const activity::Table& table = activity::table_named(entry.at("name").as_string());
    entry.at("pending") = backlog.pending[std::string(table.name)];
    entry.as_object()["triggers"] = sync::has_triggers(database, table);
  }
}

void print_sync_status(const json::object& status) {
  Table table({"TABLE", ">ROWS", ">PENDING", "SYNCED AT", ""});
  for (const json::value& entry : status.at("tables").as_array()) {
    const json::value* triggers = entry.as_object().if_contains("triggers");
    table.add({cell(entry.at("name")), cell(entry.at("rows")), cell(entry.at("pending")),
               time_cell(entry.at("synced_at")), triggers && *triggers == false ? "no triggers" : ""});
  }
  table.print();
  const json::value* stream = status.if_contains("stream");
  if (!stream) return;
  if (stream->is_null()) return fmt::print("\nThe stream is not installed.\n");
  fmt::print("\nThe stream takes {}", format_size(stream->at("bytes").to_number<uint64_t>()));
  const double oldest = stream->at("oldest_pending_s").as_double();
  fmt::print("{}.\n", oldest > 0 ? fmt::format(", and its oldest pending change is {:.0f} s old", oldest) : "");
}

void add_sync_status(Command& command) {
  const std::string& dsn = command.text(kDsnUsage, kDsnHelp);
  const auto api = ApiOptions(command).json();
  command.action([api, &dsn] {
    json::value status = api.client().get("/api/v1/activity/status");
    if (!dsn.empty()) add_stream_status(status.as_object(), dsn);
    api.print(status, print_sync_status);
    return kDone;
  });
}

}  // namespace

void add_sync_command(Command& program) {
  const auto example = [](std::string_view words) {
    return fmt::format("spanfold sync {} --postgres postgresql://gitlab@localhost/gitlabhq_production", words);
  };
  Command& command = program.add("sync", "Bring engineering activity over from PostgreSQL",
                                 example("install") + '\n' + example("run"));
  add_schema_change(command.add("install", "Add the stream table and its triggers", example("install")),
                    {sync::install_script, sync::install, "Installed. Keep `spanfold sync run` running from now on."});
  add_worker(command.add("run", "Copy the tables, and then follow their changes", example("run")));
  add_sync_status(command.add("status", "Show how far the store has come", example("status")));
  add_schema_change(command.add("uninstall", "Remove all that `install` added", example("uninstall")),
                    {sync::uninstall_script, sync::uninstall, "Uninstalled. The store keeps its rows."});
}

}  // namespace spanfold::cli
