#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "store/reader.h"

// A tenant's uploaded files, by the SHA-1 of their contents, which is how sentry-cli names them.
namespace spanfold::errors {

std::string sha1_of(std::string_view content);

// Returns the hash. Throws kTooLarge if the tenant's files would pass their limit.
std::string store_file(store::Store& store, const Tenant& tenant, std::string_view content);
// Nothing unless it is there whole.
std::optional<std::string> read_stored_file(store::Reader& reader, const std::string& hash);

// Deletes those that aren't among `kept`, unless they are so new that a use of them may be on its way.
void sweep_files(store::Store& store, const Tenant& tenant, const std::set<std::string>& kept);

}  // namespace spanfold::errors
