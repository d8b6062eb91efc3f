// `backup` and `restore`.

#include "store/backup/backup.h"

#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/store_flags.h"
#include "cli/files/scratch_folder.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"
#include "store/catalog.h"
#include "store/tables.h"
#include "store/upkeep/verify.h"
#include "traces/layout/conversion.h"

namespace spanfold::cli {
namespace {

namespace fs = std::filesystem;

void print_row_counts(const store::RowCounts& counts) {
  Table table({"TABLE", ">ROWS"});
  std::map<std::string, uint64_t> shown;
  for (const auto& [name, rows] : counts) {
    const store::Table* known = store::find_table(name);
    if (known == nullptr || known->role != store::Role::kDictionary)
      shown[std::string(store::public_name_of(name))] += rows;
  }
  for (const auto& [name, rows] : shown) table.add({name, format_count(rows)});
  if (!table.empty()) table.print();
}

store::RowCounts read_through(const fs::path& file) {
  if (!fs::is_regular_file(file)) fail(Fault::kInvalid, "{} is not a file", file.native());
  Progress progress("Checking", fs::file_size(file));
  return store::check_backup(file, [&](uint64_t bytes) { progress.update(bytes); });
}

void download_backup(const ApiOptions& api, const fs::path& path) {
  const File file(path, O_WRONLY | O_CREAT | O_TRUNC);
  std::ofstream out(path, std::ios::binary);
  Progress progress("Backing up", 0);
  uint64_t bytes = 0;
  try {
    api.client_without_retries().download({.path = "/api/v1/store/backup"}, [&](std::string_view piece) {
      file.check((out << piece).good(), "write");
      bytes += piece.size();
      progress.update(bytes, format_size(bytes));
    });
  } catch (const Error& error) {
    if (bytes == 0 || !out) throw;
    fail(error.fault(), "the backup broke off, and the server's log may say why ({})", error.what());
  }
  file.check(out.flush().good(), "write");
}

// `output` is replaced only by a backup that has been read back whole.
int run_backup(const ApiOptions& api, const fs::path& output) {
  if (output == "-" || !output.has_filename() || (fs::exists(output) && !fs::is_regular_file(output))) {
    throw WrongCall("--output must name a file");
  }
  const ScratchFolder folder(fs::absolute(output).parent_path());
  const fs::path draft = folder.path() / "backup";
  download_backup(api, draft);
  const store::RowCounts counts = read_through(draft);
  commit_file(draft, output);
  print_row_counts(counts);
  fmt::print("Backed up to {} ({}).\n", printable(output.native()), format_size(fs::file_size(output)));
  return kDone;
}

void verify_restored(store::Store& store) {
  const std::vector<store::Day> days = store::stored_days(store);
  Progress progress("Verifying", days.size());
  constexpr size_t kDaysAtOnce = 30;
  for (size_t done = 0; done < days.size(); done += kDaysAtOnce) {
    progress.update(done, store::format_day(days[done]));
    for (const auto& [day, findings] :
         store::verify_days(store, std::span(days).subspan(done, std::min(kDaysAtOnce, days.size() - done)))) {
      if (!findings.empty())
        fail(Fault::kUnavailable, "the restored store is not sound: {}", explain(findings.front()));
    }
  }
}

void print_retention(store::Store& store) {
  const std::optional<Duration> age = store::read_retention(store.engine());
  if (!age) return;
  const auto expired = std::ranges::count_if(store::stored_days(store), [&](store::Day day) {
    return day != store::kUndated && store::is_expired(day, *age, now());
  });
  fmt::print("Its retention is {}.\n", store::describe_retention(*age));
  if (expired > 0)
    fmt::print("{} of its days have aged past that. To keep them, serve with a longer --retention.\n", expired);
}

int run_restore(const store::Options& options, const fs::path& file) {
  const store::RowCounts counts = read_through(file);
  store::Store store(options);
  {
    Progress progress("Restoring", fs::file_size(file));
    store::restore_backup(store, file, [&](uint64_t bytes) { progress.update(bytes); });
  }
  store.reload_unconverted_days();
  traces::convert_spans(store);
  verify_restored(store);
  print_row_counts(counts);
  fmt::print("Restored and verified.\n");
  print_retention(store);
  return kDone;
}

}  // namespace

void add_backup_command(Command& program) {
  Command& command = program.add("backup", "Write every tenant's data to one file, while the server runs",
                                 "spanfold backup --output spanfold.backup");
  const std::string& output = command.required("--output FILE", "Where to write");
  command.action([api = ApiOptions(command), &output] { return run_backup(api, output); });
}

void add_restore_command(Command& program) {
  Command& command = program.add("restore", "Load a backup into an empty store that no server has open",
                                 "spanfold restore spanfold.backup --data /var/lib/spanfold");
  const std::string& file = command.argument("FILE", "What `spanfold backup` wrote");
  const std::string& data = command.text("--data DIR", "The store's folder", "data");
  command.action([&file, &data, memory = MemoryFlag{command}, cluster = ClusterFlags{command}] {
    store::Options options{.directory = data};
    memory.apply(options);
    cluster.apply(options);
    return run_restore(options, file);
  });
}

}  // namespace spanfold::cli
