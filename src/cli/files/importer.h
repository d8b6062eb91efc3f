#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/client.h"
#include "engine/engine.h"
#include "formats/files/import_summary.h"

namespace spanfold::cli {

// Gives an embedded engine to read Parquet with. It is called only for such a file.
using ParquetEngine = std::function<engine::Engine&()>;

struct ImportOutcome {
  formats::ImportSummary summary;
  std::vector<std::string> failures;  // One for each file that couldn't be read to its end, or was of no use.
};

// Loads files, of which `-` is standard input, with a progress bar. A failure goes to standard error at once, and
// costs only the rest of its file unless it is the server's.
ImportOutcome import_files(const std::vector<std::string>& paths, client::Client& client, const ParquetEngine& engine);

// The counts, and a line for each kind of problem.
void print_summary(const formats::ImportSummary& summary);
// The explorer on a window that holds all of an import.
std::string window_link(const client::Client& client, Window window);

}  // namespace spanfold::cli
