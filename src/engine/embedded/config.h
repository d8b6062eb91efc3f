#pragma once

#include <string>

#include "engine/settings.h"

namespace spanfold::engine {

// The embedded engine's configuration file. ClickHouse's defaults suit a big server; these fit `limits`.
std::string embedded_config(const Limits& limits);

}  // namespace spanfold::engine
