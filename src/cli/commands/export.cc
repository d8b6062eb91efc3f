#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/files/scratch_folder.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"
#include "engine/embedded/embedded.h"
#include "formats/otlp/otlp.h"
#include "traces/export/parquet_writer.h"

namespace spanfold::cli {
namespace {

namespace fs = std::filesystem;

// Takes whole lines, and says how many spans they held.
using TakeLines = std::function<uint64_t(std::string_view)>;

uint64_t download_lines(const ApiOptions& api, const std::string& format, const TakeLines& take) {
  constexpr size_t kBatchSize = 16 * kMiB;
  client::Query query = api.query();
  query.emplace_back("format", format);
  Progress progress("Exporting", 0);
  std::string pending;
  uint64_t spans = 0;
  api.client().download({.path = "/api/v1/export", .query = query}, [&](std::string_view piece) {
    pending += piece;
    if (pending.size() < kBatchSize || !piece.contains('\n')) return;
    const size_t whole = pending.rfind('\n') + 1;
    spans += take(std::string_view(pending).substr(0, whole));
    pending.erase(0, whole);
    progress.update(spans, format_count(spans) + " spans");
  });
  return spans + take(pending);
}

uint64_t export_otlp_json(const ApiOptions& api, const fs::path& path) {
  struct SpanCounter final : SpanSink {
    uint64_t count = 0;
    void set_origin(const Origin&) override {}
    void add(const Span&) override { ++count; }
  };
  std::ofstream file;
  if (path != "-") file.open(path);
  std::ostream& output = path == "-" ? std::cout : file;
  return download_lines(api, "otlp-json", [&](std::string_view lines) {
    SpanCounter counter;
    Tally unused;
    for (const std::string_view line : split(lines, '\n'))
      decode_otlp_traces(line, formats::Encoding::kJson, counter, unused);
    if (!(output << lines << std::flush)) fail(Fault::kUnavailable, "can't write the export: {}", std::strerror(errno));
    return counter.count;
  });
}

// The file is written inside the engine's folder, where a failed write can't go unnoticed.
uint64_t export_parquet(const ApiOptions& api, const fs::path& path) {
  const auto engine = engine::open_embedded(path.parent_path(), {});
  traces::ParquetWriter writer(*engine);
  const uint64_t spans = download_lines(api, "rows", [&](std::string_view lines) {
    writer.add_rows(lines);
    return std::ranges::count(lines, '\n');
  });
  Progress progress("Writing Parquet", 0);
  progress.update(0);
  writer.write(path);
  return spans;
}

// `output` is replaced only by a whole file.
uint64_t export_to_file(const ApiOptions& api, bool as_parquet, const fs::path& output) {
  const ScratchFolder folder(fs::absolute(output).parent_path());
  const fs::path draft = folder.path() / "export";
  const uint64_t spans = as_parquet ? export_parquet(api, draft) : export_otlp_json(api, draft);
  commit_file(draft, output);
  return spans;
}

int run_export(const ApiOptions& api, bool as_parquet, const fs::path& output) {
  const bool is_stream = output == "-" || (fs::exists(output) && !fs::is_regular_file(output));
  if (is_stream && as_parquet) throw WrongCall("--output must name a file for Parquet");
  const uint64_t spans =
      is_stream ? export_otlp_json(api, output) : export_to_file(api, as_parquet, fs::weakly_canonical(output));
  const std::string place =
      is_stream ? "" : fmt::format(" to {} ({})", printable(output.native()), format_size(fs::file_size(output)));
  fmt::print(is_stream ? stderr : stdout, "{} span{} exported{}\n", format_count(spans), spans == 1 ? "" : "s", place);
  if (spans == 0) fmt::print(stderr, "Nothing matched. The window is the last hour unless --from says otherwise.\n");
  return kDone;
}

}  // namespace

void add_export_command(Command& program) {
  Command& command = program.add("export", "Write the spans of a window to a file",
                                 "spanfold export --format parquet --output day.parquet --from now-24h\n"
                                 "spanfold export --format otlp-json --output failed.jsonl --unit traces error=true");
  const std::string& format = command.choice("--format FORMAT", "The file's format", {"parquet", "otlp-json"});
  const std::string& output = command.required("--output FILE", "Where to write; `-` is standard output");
  const auto api = ApiOptions(command)
                       .window()
                       .parameter("--unit UNIT", "`spans` that match (the default), or their whole `traces`")
                       .filters();
  command.action([api, &format, &output] { return run_export(api, format == "parquet", output); });
}

}  // namespace spanfold::cli
