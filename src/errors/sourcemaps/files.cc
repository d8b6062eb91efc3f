#include "errors/sourcemaps/files.h"

#include <array>
#include <vector>

#include <fmt/ranges.h>
#include <openssl/sha.h>

#include "base/error.h"
#include "base/pieces.h"
#include "base/size.h"
#include "engine/block.h"
#include "store/store.h"
#include "store/tables.h"
#include "store/upkeep/erase.h"

namespace spanfold::errors {
namespace {

constexpr uint64_t kMostBytesOfTenant = 4 * kGiB;
constexpr std::chrono::hours kLongestUpload(1);

struct FileBlock : engine::Block {
  engine::Labels tenant{*this, "tenant"};
  engine::Texts hash{*this, "hash"};
  engine::Values<uint16_t> piece{*this, "piece", "UInt16"};
  engine::Values<uint64_t> size{*this, "size", "UInt64"};
  engine::Values<Timestamp> stored{*this, "stored", "Int64"};
  engine::Texts content{*this, "content"};
};

}  // namespace

std::string sha1_of(std::string_view content) {
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(content.data()), content.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string store_file(store::Store& store, const Tenant& tenant, std::string_view content) {
  const std::string hash = sha1_of(content);
  store::Reader reader(store, tenant);
  reader.select(
      sql("SELECT sum(size) FROM {}", reader.from_latest(store::kUploadedFiles, sql("piece = 0 AND hash != {}", hash))),
      [&](uint64_t others) {
        if (others + content.size() <= kMostBytesOfTenant) return;
        fail(Fault::kTooLarge, "a tenant's source maps take at most {}: delete those of old releases",
             format_size(kMostBytesOfTenant));
      });
  FileBlock block;
  for (uint16_t number = 0; const auto piece : pieces_of(content, kMiB)) {
    block.tenant.add(tenant.name());
    block.hash.add(hash);
    block.piece.add(number++);
    block.size.add(content.size());
    block.stored.add(now());
    block.content.add({piece.data(), piece.size()});
  }
  if (!content.empty()) store.engine().insert(store::kUploadedFiles.name, std::array{block.encode()});
  return hash;
}

std::optional<std::string> read_stored_file(store::Reader& reader, const std::string& hash) {
  std::string content;
  reader.select(sql("SELECT content FROM {} ORDER BY piece LIMIT 1 BY piece",
                    reader.from(store::kUploadedFiles, sql("hash = {}", hash))),
                [&](std::string_view piece) { content += piece; });
  return sha1_of(content) == hash ? std::optional(std::move(content)) : std::nullopt;
}

void sweep_files(store::Store& store, const Tenant& tenant, const std::set<std::string>& kept) {
  const Sql is_old = sql("stored < {}", now() - kLongestUpload);
  store::Reader reader(store, tenant, {.workload = engine::Workload::kMaintenance});
  std::vector<std::string> unused;
  reader.select(sql("SELECT DISTINCT hash FROM {}", reader.from(store::kUploadedFiles, is_old)), [&](std::string hash) {
    if (!kept.contains(hash)) unused.push_back(std::move(hash));
  });
  for (const auto some : pieces_of(unused, kMostListedValues))
    store::Eraser(store).erase(tenant, {&store::kUploadedFiles, sql("hash IN {} AND {}", some, is_old)});
}

}  // namespace spanfold::errors
