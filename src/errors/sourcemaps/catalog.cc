#include "errors/sourcemaps/catalog.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <re2/re2.h>

#include "base/error.h"
#include "base/text.h"
#include "errors/grouping/stored_hash.h"
#include "errors/sourcemaps/files.h"
#include "formats/source_map.h"
#include "store/records.h"
#include "store/tables.h"

namespace spanfold::errors {
namespace {

constexpr size_t kMostMaps = 50'000;
constexpr size_t kLongestName = 1'000;

store::Record record_of(const UploadedMap& map) {
  return {map.id(), json::array{map.file, map.release, map.debug_id, map.hash, map.bytes, unix_nanos(map.uploaded),
                                unix_nanos(map.used)}};
}

UploadedMap map_from(const json::value& body) {
  const auto text = [&](size_t i) { return std::string(body.at(i).as_string()); };
  const auto time = [&](size_t i) { return from_unix_nanos(body.at(i).as_int64()); };
  return {text(0), text(1), text(2), text(3), body.at(4).to_number<uint64_t>(), time(5), time(6)};
}

// `assets/cart.js` for `https://shop.example/assets/cart.js?v=3` and for Sentry's `~/assets/cart.js`.
std::string_view path_of(std::string_view address) {
  address = address.substr(0, address.find_first_of("?#"));
  if (const size_t scheme = address.find("://"); scheme != std::string_view::npos)
    address.remove_prefix(std::min(address.find('/', scheme + 3), address.size()));
  return address.substr(std::min(address.find_first_not_of("~/"), address.size()));
}

bool ends_with_path(std::string_view path, std::string_view end) {
  return strip_suffix(path, end) && (path.empty() || path.ends_with('/') || path.ends_with('\\'));
}

// A name with a hash of the contents in it means one script, whatever the release.
bool has_hash(std::string_view path) {
  static const RE2 kHashed(R"([.-]([\w-]{8}|[0-9a-f]{9,})(\.chunk|\.min)?\.[cm]?js$)");
  static const RE2 kNoWord(R"(\d|[A-Z].*[A-Z])");
  std::string hash;
  return RE2::PartialMatch(path, kHashed, &hash) && RE2::PartialMatch(hash, kNoWord);
}

}  // namespace

std::string UploadedMap::id() const { return SpanId{stored_hash_of({file, release, debug_id})}.hex(); }

UploadedMap store_map(store::Store& store, const Tenant& tenant, UploadedMap map, std::string_view content) {
  if (path_of(map.file).empty() || std::max({map.file.size(), map.release.size(), map.debug_id.size()}) > kLongestName)
    fail(Fault::kInvalid, "a source map needs its script's `file`, and takes names of up to {} bytes", kLongestName);
  if (content.size() > kLargestMap)
    fail(Fault::kTooLarge, "the source map of {} is over {}", excerpt(map.file), format_size(kLargestMap));
  try {
    const formats::SourceMap parsed = formats::parse_source_map(content);
    map.debug_id = to_lower(map.debug_id.empty() ? parsed.debug_id.substr(0, kLongestName) : map.debug_id);
  } catch (const Error& error) {
    fail(Fault::kInvalid, "the source map of {} can't be read: {}", excerpt(map.file), error.what());
  }
  map.hash = store_file(store, tenant, content);
  map.bytes = content.size();
  map.uploaded = map.used = now();
  return map;
}

void register_maps(store::Store& store, const Tenant& tenant, std::span<const UploadedMap> maps) {
  std::vector<store::Record> records;
  std::ranges::transform(maps, std::back_inserter(records), record_of);
  store::Reader reader(store, tenant);
  const Sql others = sql("body != 'null' AND key NOT IN {}", records | std::views::transform(&store::Record::key));
  reader.select(sql("SELECT count() FROM {}", reader.from_latest(store::kSourceMaps, others)), [&](uint64_t count) {
    if (count + maps.size() > kMostMaps)
      fail(Fault::kTooLarge, "a tenant has at most {} source maps: delete those of old releases", kMostMaps);
  });
  write_records(store, tenant, store::kSourceMaps, records);
}

void note_use(store::Store& store, const Tenant& tenant, std::string_view id) {
  store::Reader reader(store, tenant, {.workload = engine::Workload::kIngest});
  const auto found = find_record(reader, store::kSourceMaps, id);
  if (!found) return;
  UploadedMap map = map_from(*found);
  map.used = now();
  write_record(store, tenant, store::kSourceMaps, record_of(map));
}

std::vector<UploadedMap> maps_of(store::Reader& reader) {
  std::vector<UploadedMap> maps;
  for (const store::Record& record : read_records(reader, store::kSourceMaps)) maps.push_back(map_from(record.body));
  std::ranges::stable_sort(maps, std::greater(), &UploadedMap::uploaded);
  return maps;
}

UploadedMap delete_map(store::Store& store, const Tenant& tenant, std::string_view id) {
  store::Reader reader(store, tenant);
  const auto found = find_record(reader, store::kSourceMaps, id);
  if (!found) fail(Fault::kNotFound, "no source map has the id {}: see `spanfold sourcemaps list`", excerpt(id));
  write_record(store, tenant, store::kSourceMaps, {std::string(id)});
  return map_from(*found);
}

void expire_maps(store::Store& store) {
  sweep_records(store, store::kSourceMaps);
  for (const Tenant& tenant : tenants_in(store, store::kUploadedFiles)) {
    store::Reader reader(store, tenant, {.workload = engine::Workload::kMaintenance});
    std::vector<store::Record> expired;
    std::set<std::string> kept;
    for (const UploadedMap& map : maps_of(reader)) {
      now() - map.used > kMapsKept ? expired.push_back({map.id()}) : void(kept.insert(map.hash));
    }
    write_records(store, tenant, store::kSourceMaps, expired);
    sweep_files(store, tenant, kept);
  }
}

const UploadedMap* choose_map(std::span<const UploadedMap> newest_first, const Script& script) {
  const std::string_view path = path_of(script.address);
  const bool fits_any_release = has_hash(path);
  const UploadedMap* best = nullptr;
  const auto rank = [&](const UploadedMap& map) {
    return std::pair(map.release == script.release, std::min(path_of(map.file).size(), path.size()));
  };
  for (const UploadedMap& map : newest_first) {
    if (!script.debug_id.empty() && !map.debug_id.empty()) {
      if (equals_any_case(map.debug_id, script.debug_id)) return &map;
    } else if ((map.release == script.release || (map.release.empty() && fits_any_release)) && !path.empty() &&
               (ends_with_path(path, path_of(map.file)) || ends_with_path(path_of(map.file), path)) &&
               (best == nullptr || rank(map) > rank(*best))) {
      best = &map;
    }
  }
  return best;
}

}  // namespace spanfold::errors
