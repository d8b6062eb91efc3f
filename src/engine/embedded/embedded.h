#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "engine/engine.h"
#include "engine/settings.h"

namespace spanfold::engine {

// ClickHouse inside this process, on the files in `directory`. A process can hold one at a time,
// and must destroy it before it exits.
std::unique_ptr<Engine> open_embedded(const std::filesystem::path& directory, const Limits& limits);

std::string embedded_version();

}  // namespace spanfold::engine
