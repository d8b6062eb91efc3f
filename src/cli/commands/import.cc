#include <fmt/core.h>

#include "base/json.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/files/importer.h"
#include "cli/files/scratch_folder.h"
#include "engine/embedded/embedded.h"

namespace spanfold::cli {
namespace {

int run_import(const ApiOptions& api, const std::vector<std::string>& paths) {
  std::optional<ScratchFolder> folder;
  std::unique_ptr<engine::Engine> engine;
  client::Client client = api.client();
  const auto [summary, failures] = import_files(paths, client, [&]() -> engine::Engine& {
    if (!engine) engine = engine::open_embedded(folder.emplace().path(), {});
    return *engine;
  });

  json::object reply = summary.to_json();
  reply["failures"] = json::array(failures.begin(), failures.end());
  api.print(reply, [&](const json::object&) {
    print_summary(summary);
    if (summary.window) fmt::print("Open {}\n", window_link(client, *summary.window));
  });
  return failures.empty() ? kDone : kFailed;
}

}  // namespace

void add_import_command(Command& program) {
  Command& command = program.add("import", "Load trace files: OTLP, Jaeger, Zipkin or Parquet",
                                 "spanfold import traces.jsonl.gz spans.parquet\ncat trace.json | spanfold import -");
  const auto api = ApiOptions(command).json();
  const auto& paths = command.arguments("FILE", "Of any size, plain or in gzip or zstd; `-` is standard input");
  command.action([api, &paths] { return run_import(api, paths); });
}

}  // namespace spanfold::cli
