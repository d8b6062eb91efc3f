#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "base/size.h"
#include "store/reader.h"

// Which source maps a tenant has, and which script each is for.
namespace spanfold::errors {

inline constexpr uint64_t kLargestMap = 48 * kMiB;
// A map goes this long after its upload, or after the last event that it was applied to.
inline constexpr std::chrono::days kMapsKept(90);

struct UploadedMap {
  std::string file;  // The script's address, or the end of it.
  std::string release;
  std::string debug_id;
  std::string hash;
  uint64_t bytes = 0;
  Timestamp uploaded;
  Timestamp used;

  // A later upload for the same script replaces it.
  std::string id() const;
};

// Checks the map and stores its file. `map` needs only its first three fields. Throws kInvalid and kTooLarge.
UploadedMap store_map(store::Store& store, const Tenant& tenant, UploadedMap map, std::string_view content);
// Adds such maps to the catalog, so that ingest applies them. Throws kTooLarge past the limit.
void register_maps(store::Store& store, const Tenant& tenant, std::span<const UploadedMap> maps);
// Puts off its expiry, unless it has been deleted.
void note_use(store::Store& store, const Tenant& tenant, std::string_view id);

// Newest first.
std::vector<UploadedMap> maps_of(store::Reader& reader);
// Throws kNotFound.
UploadedMap delete_map(store::Store& store, const Tenant& tenant, std::string_view id);
// Of all tenants.
void expire_maps(store::Store& store);

// A script, as an event tells of it.
struct Script {
  std::string_view address;
  std::string_view release;
  std::string_view debug_id;
};

// By debug id, else by release and the longest match of the file's name. Null if there is none.
const UploadedMap* choose_map(std::span<const UploadedMap> newest_first, const Script& script);

}  // namespace spanfold::errors
