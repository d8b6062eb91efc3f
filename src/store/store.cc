#include "store/store.h"

#include <utility>

#include "engine/embedded.h"
#include "store/migrations.h"
#include "store/remote_schema.h"

namespace spanfold::store {
namespace {

std::unique_ptr<engine::Engine> open_engine(const Options& options, std::optional<DataDirectory>& directory) {
  if (options.is_embedded()) {
    auto embedded = engine::open_embedded(directory.emplace(options.directory).engine_path(), options.limits);
    migrate(*embedded);
    return embedded;
  }
  auto remote = std::make_unique<engine::RemoteEngine>(options.remote, options.limits);
  migrate_remote(*remote);
  return remote;
}

}  // namespace

Store::Store(Options options) : options_(std::move(options)), engine_(open_engine(options_, directory_)) {}

}  // namespace spanfold::store
