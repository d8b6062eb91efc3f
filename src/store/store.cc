#include "store/store.h"

#include <utility>

#include "engine/embedded.h"
#include "store/migrations.h"

namespace spanfold::store {

Store::Store(Options options)
    : options_(std::move(options)),
      directory_(options_.directory),
      engine_(engine::open_embedded(directory_->engine_path(), options_.limits)) {
  migrate(*engine_);
}

}  // namespace spanfold::store
