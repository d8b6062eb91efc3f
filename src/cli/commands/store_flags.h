#pragma once

#include <string>

#include "base/error.h"
#include "base/size.h"
#include "cli/command.h"
#include "store/store.h"

namespace spanfold::cli {

// For a command that opens a store: the flags that put it in ClickHouse instead of --data.
struct ClusterFlags {
  Command& command;
  const std::string& url =
      command.text("--clickhouse URL", "Keep the store in ClickHouse: http[s]://USER:PASSWORD@HOST:PORT,.../DATABASE");
  const std::string& cluster = command.text("--cluster NAME", "Shard the store over this cluster of remote_servers");
  const std::string& ca_file = command.text("--clickhouse-ca FILE", "The PEM authority of ClickHouse's certificates");
  const bool& sole_writer =
      command.flag("--sole-writer", "No other server is sent the same traces, so repeats are known from memory");

  void apply(store::Options& options) const {
    if (url.empty() && !(cluster.empty() && ca_file.empty())) {
      throw WrongCall("--cluster and --clickhouse-ca need --clickhouse");
    }
    options.remote = {.url = url, .cluster = cluster, .ca_file = ca_file};
    options.sole_writer = sole_writer;
  }
};

// The flag of every command that opens a store.
struct MemoryFlag {
  Command& command;
  const uint64_t& bytes = command.size("--max-memory SIZE", "Memory for the whole process", "2GiB");

  void apply(store::Options& options) const {
    constexpr uint64_t kLeastMemory = 512 * kMiB;
    if (bytes < kLeastMemory) throw WrongCall("--max-memory must be at least " + format_size(kLeastMemory));
    options.limits.memory = bytes;
  }
};

}  // namespace spanfold::cli
