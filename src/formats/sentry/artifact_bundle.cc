#include "formats/sentry/artifact_bundle.h"

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include <zip.h>

#include "base/error.h"
#include "base/size.h"
#include "base/text.h"
#include "formats/sentry/payload.h"

namespace spanfold::formats {
namespace {

constexpr uint64_t kMostUnpackedBytes = 1 * kGiB;

class Archive {
 public:
  Archive(std::string_view bytes, uint64_t largest_file) : largest_file_(largest_file) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (zip_) return;
    zip_source_free(source);
    fail(Fault::kInvalid, "the artifact bundle is no ZIP archive");
  }

  std::string read(const std::string& name) {
    zip_stat_t entry;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(zip_.get(), name.c_str(), 0), zip_fclose);
    if (!file || zip_stat(zip_.get(), name.c_str(), 0, &entry) != 0)
      fail(Fault::kInvalid, "the artifact bundle lacks {}", excerpt(name));
    unpacked_ += entry.size;
    if (entry.size > largest_file_ || unpacked_ > kMostUnpackedBytes) {
      fail(Fault::kTooLarge, "{} is over {}, or takes the bundle's maps past {}", excerpt(name),
           format_size(largest_file_), format_size(kMostUnpackedBytes));
    }
    // Reading past the end is what checks the checksum.
    std::string content(entry.size + 1, '\0');
    if (std::cmp_not_equal(zip_fread(file.get(), content.data(), content.size()), entry.size))
      fail(Fault::kInvalid, "{} is damaged in the artifact bundle", excerpt(name));
    content.pop_back();
    return content;
  }

 private:
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
  uint64_t largest_file_;
  uint64_t unpacked_ = 0;
};

std::string_view header_of(Element file, std::string_view name) {
  std::string_view found;
  sentry::for_each_pair(file, "/headers", [&](std::string_view key, Element value) {
    if (equals_any_case(key, name)) found = text_at(value, "");
  });
  return found;
}

}  // namespace

void read_artifact_bundle(std::string_view archive, uint64_t largest_file,
                          const std::function<void(const BundledMap&)>& visit) {
  Archive zip(archive, largest_file);
  JsonParser parser;
  Tally ignored;
  const Element manifest = parser.parse(zip.read("manifest.json"), ignored);

  // A script names its map by an address that is relative to its own.
  std::map<std::filesystem::path, Element> scripts;
  sentry::for_each_pair(manifest, "/files", [&](std::string_view, Element file) {
    const std::filesystem::path address(text_at(file, "/url"));
    if (const std::string_view map = header_of(file, "sourcemap"); !map.empty())
      scripts.emplace((address.parent_path() / map).lexically_normal(), file);
  });
  sentry::for_each_pair(manifest, "/files", [&](std::string_view path, Element file) {
    if (text_at(file, "/type") != "source_map") return;
    BundledMap map{text_at(file, "/url"), header_of(file, "debug-id")};
    if (const auto script = scripts.find(std::filesystem::path(map.script).lexically_normal());
        script != scripts.end()) {
      map.script = text_at(script->second, "/url");
      if (map.debug_id.empty()) map.debug_id = header_of(script->second, "debug-id");
    }
    strip_suffix(map.script, ".map");
    const std::string content = zip.read(std::string(path));
    map.content = content;
    visit(map);
  });
}

}  // namespace spanfold::formats
