#pragma once

#include <functional>
#include <string>

#include "base/embedded.h"
#include "engine/engine.h"

namespace spanfold::store {

// The files of src/store/migrate/schema, named NUMBER_subject.sql.
EmbeddedFiles schema_files();

// The store format that this program writes: the number of its last schema file.
int schema_version();

// Runs one statement of the schema, and may change it or prepare for it.
using RunStatement = std::function<void(std::string)>;

// Runs the files that the store hasn't seen. Their statements are harmless when repeated, so a crash only means
// starting a file over. Refuses, untouched, a store that has seen a later file than the last of `files`.
void migrate(engine::Engine& engine, EmbeddedFiles files = schema_files(), RunStatement run = {});

}  // namespace spanfold::store
