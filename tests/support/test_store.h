#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <random>

#include <gtest/gtest.h>

#include "store/store.h"

namespace spanfold {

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

// A process can hold one embedded store, so its tests share it and keep apart by tenant.
class SharedStore : public testing::Environment {
 public:
  store::Store& get() {
    if (!store_) store_.emplace(store::Options{.directory = directory_.emplace().path()});
    return *store_;
  }

  void TearDown() override {
    store_.reset();
    directory_.reset();
  }

 private:
  std::optional<ScratchDirectory> directory_;
  std::optional<store::Store> store_;
};

inline auto* const shared_store = static_cast<SharedStore*>(testing::AddGlobalTestEnvironment(new SharedStore));

inline store::Store& test_store() { return shared_store->get(); }

// A tenant that has no data.
inline Tenant fresh_tenant() {
  static std::mt19937_64 random(std::random_device{}());
  return Tenant(fmt::format("test-{:x}", random()));
}

// A query's rows as lines of tab-separated text.
inline std::string query_text(const std::string& sql) {
  std::string text = test_store().engine().run({.sql = sql, .format = "TSVRaw"}).bytes;
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace spanfold
