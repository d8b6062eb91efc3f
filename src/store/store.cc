#include "store/store.h"

#include <utility>

#include "engine/embedded/embedded.h"
#include "store/catalog.h"
#include "store/migrate/migrations.h"
#include "store/migrate/remote_schema.h"
#include "store/tables.h"

namespace spanfold::store {

Store::Store(Options options)
    : options_(std::move(options)), engine_(options_.is_embedded() ? open_embedded() : open_remote()) {
  reload_unconverted_days();
}

std::unique_ptr<engine::Engine> Store::open_embedded() {
  const Timestamp opened = now();
  auto embedded = engine::open_embedded(directory_.emplace(options_.directory).engine_path(), options_.limits);
  directory_->claim_for_engine();
  retention_ = choose_retention(*embedded, options_.retention, opened);
  migrate(*embedded, schema_files(), [&](std::string statement) {
    directory_->claim_for_schema();
    embedded->run({.sql = std::move(statement)});
  });
  directory_->claim_for_schema();  // The file may have been lost.
  return embedded;
}

std::unique_ptr<engine::Engine> Store::open_remote() {
  auto remote = std::make_unique<engine::RemoteEngine>(options_.remote, options_.limits);
  retention_ = choose_retention(*remote, options_.retention);
  migrate_remote(*remote);
  remote->watch_replicas();
  return remote;
}

void Store::remember_retention() {
  const std::optional<Duration> remembered = read_retention(*engine_);
  if (!remembered || (options_.retention.age && remembered != retention())) write_retention(*engine_, retention());
  for (const auto& [kind, age] : options_.retention.own) write_retention(*engine_, age, kind);
  reload_retention();
}

RetentionOverrides Store::retention_overrides() const {
  const std::scoped_lock lock(retention_mutex_);
  return retention_overrides_;
}

Duration Store::reload_retention() {
  if (const std::optional<Duration> remembered = read_retention(*engine_)) retention_ = *remembered;
  RetentionOverrides overrides = read_retention_overrides(*engine_);
  const std::scoped_lock lock(retention_mutex_);
  retention_overrides_ = std::move(overrides);
  return retention_;
}

std::vector<Day> Store::unconverted_days() const {
  const std::lock_guard lock(unconverted_mutex_);
  return unconverted_;
}

void Store::reload_unconverted_days() {
  std::vector<Day> days;
  for (const Partition& partition : list_partitions(*engine_)) {
    if (is_predecessor(partition.table) && (days.empty() || days.back() != partition.day))
      days.push_back(partition.day);
  }
  const std::lock_guard lock(unconverted_mutex_);
  unconverted_ = std::move(days);
}

}  // namespace spanfold::store
