#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <random>

#include <gtest/gtest.h>

#include "engine/remote/endpoint.h"
#include "model/tenant.h"
#include "store/store.h"
#include "traces/layout/shaper.h"

namespace spanfold {

inline bool on_clickhouse() {
  const char* url = std::getenv("CLICKHOUSE_URL");
  return url != nullptr && *url != '\0';
}

// A folder that goes away with the object.
class ScratchDirectory {
 public:
  ScratchDirectory() {
    std::string pattern = std::filesystem::temp_directory_path() / "spanfold-test-XXXXXX";
    path_ = mkdtemp(pattern.data());
  }
  ~ScratchDirectory() { std::filesystem::remove_all(path_); }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Where a test's store lives: in a new database of the servers that CLICKHOUSE_URL and CLICKHOUSE_CLUSTER name, and
// without them in a new folder. It goes away with the object, which must outlive the store.
class ScratchPlace {
 public:
  ScratchPlace() {
    if (!on_clickhouse()) return;
    const std::string url = std::getenv("CLICKHOUSE_URL");
    const char* cluster = std::getenv("CLICKHOUSE_CLUSTER");
    options_.remote = {.url = url.substr(0, url.find('/', url.find("//") + 2)) + "/" + database_,
                       .cluster = cluster == nullptr ? "" : cluster};
  }
  ~ScratchPlace() {
    if (options_.is_embedded()) return;
    const engine::RemoteAddress address = engine::parse_remote_address(options_.remote.url);
    for (const std::string& origin : address.origins) {
      for (const char* suffix : {"", "_local"}) {
        const std::string drop = fmt::format("DROP DATABASE IF EXISTS {}{} SYNC", database_, suffix);
        engine::Endpoint(origin, address, "").fetch({.body = drop});
      }
    }
  }
  ScratchPlace(const ScratchPlace&) = delete;
  ScratchPlace& operator=(const ScratchPlace&) = delete;

  const store::Options& options() const { return options_; }

 private:
  ScratchDirectory directory_;
  std::string database_ = fmt::format("spanfold_test_{:x}", std::random_device()());
  store::Options options_{.directory = directory_.path()};
};

// A process can hold one embedded store, so its tests share it and keep apart by tenant.
class SharedStore : public testing::Environment {
 public:
  store::Store& get() {
    if (!store_) store_.emplace(place_.emplace().options());
    return *store_;
  }

  void TearDown() override {
    store_.reset();
    place_.reset();
  }

 private:
  std::optional<ScratchPlace> place_;
  std::optional<store::Store> store_;
};

inline auto* const shared_store = static_cast<SharedStore*>(testing::AddGlobalTestEnvironment(new SharedStore));

inline store::Store& test_store() { return shared_store->get(); }

inline traces::Shaper& test_shaper() {
  static traces::Shaper shaper;
  return shaper;
}

// A tenant that has no data.
inline Tenant fresh_tenant() {
  static std::mt19937_64 random(std::random_device{}());
  return Tenant(fmt::format("test-{:x}", random()));
}

// Runs a statement, such as an ALTER, that each shard must run for itself.
inline void run_on_shards(const std::string& sql) {
  for (engine::Engine* shard : test_store().engine().shards()) shard->run({.sql = sql});
}

// A query's rows as lines of tab-separated text.
inline std::string query_text(engine::Engine& target, const std::string& sql) {
  std::string text = target.run({.sql = sql, .format = "TSVRaw"}).bytes;
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

inline std::string query_text(const std::string& sql) { return query_text(test_store().engine(), sql); }

}  // namespace spanfold
