#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>

#include "store/store.h"
#include "store/table.h"

// A backup holds every table's rows and no rollups, so it fits any engine and any number of shards. It is lines of
// JSON, of which those about a block are followed by it: ClickHouse's Native format, in a zstd frame with a checksum.
//
//   {"spanfold_backup":1,"format":4,"created":"2026-03-01T12:00:00.000000000Z"}
//   {"table":"spans","bytes":51234}
//   ...
//   {"rows":{"spans":16384}}
namespace spanfold::store {

using RowCounts = std::map<std::string, uint64_t>;  // By table.

// In the order in which a backup has them.
std::vector<Table> backed_up_tables();

// In bounded memory, while ingest goes on. It holds all that was acknowledged before the call.
void write_backup(Store& store, const std::function<void(std::string_view)>& write, const std::stop_token& cancel = {});

// Is told how many of the file's bytes have been read.
using BackupProgress = std::function<void(uint64_t)>;

// Reads a backup through, and throws kInvalid unless it is whole and this program can restore it.
RowCounts check_backup(const std::filesystem::path& file, const BackupProgress& progress = {});

// Loads a checked backup into an empty store, and confirms that each table then has the backup's rows.
// After a restore that did not finish, it empties the store first.
void restore_backup(Store& store, const std::filesystem::path& file, const BackupProgress& progress = {});

// Throws kInvalid if the store holds only some of a backup.
void refuse_unfinished_restore(Store& store);

}  // namespace spanfold::store
