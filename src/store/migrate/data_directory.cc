#include "store/migrate/data_directory.h"

#include <algorithm>
#include <cerrno>
#include <vector>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "engine/embedded/embedded.h"
#include "store/migrate/migrations.h"

namespace spanfold::store {
namespace {

namespace fs = std::filesystem;

std::vector<int> version_numbers(std::string_view version) {
  std::vector<int> numbers;
  for (const std::string_view piece : split(version, '.')) numbers.push_back(parse_number<int>(piece).value_or(0));
  return numbers;
}

fs::path created_directory(const fs::path& path) {
  umask(S_IRWXG | S_IRWXO);  // The engine makes its files for all whom this allows.
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail(Fault::kInvalid, "can't create {}: {}; choose another --data", path.native(), error.message());
  return fs::canonical(path);
}

void make_private(const fs::path& path) {
  constexpr fs::perms kOfOthers = fs::perms::group_all | fs::perms::others_all;
  const fs::file_status status = fs::symlink_status(path);
  if (!fs::exists(status) || fs::is_symlink(status) || (status.permissions() & kOfOthers) == fs::perms::none) return;
  std::error_code error;
  fs::permissions(path, kOfOthers, fs::perm_options::remove, error);
  if (error) log::warning("can't close {} to other users: {}", path.native(), error.message());
}

// For a store that was copied, or written under another umask. A folder that holds other things too keeps its mode.
void make_store_private(const fs::path& folder) {
  const auto is_ours = [](const fs::path& path) { return path.filename() == "FORMAT" || path.filename() == "engine"; };
  if (std::ranges::all_of(fs::directory_iterator(folder), is_ours)) make_private(folder);
  make_private(folder / "FORMAT");
  if (!fs::exists(folder / "engine")) return;
  make_private(fs::canonical(folder / "engine"));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "engine")) make_private(entry);
}

}  // namespace

DataDirectory::DataDirectory(const fs::path& path) : path_(created_directory(path)), lock_(path_, O_RDONLY) {
  if (flock(lock_.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    lock_.check(errno == EWOULDBLOCK, "lock");
    fail(Fault::kUnavailable, "another process holds the store in {}: stop it, or choose another --data",
         path_.native());
  }

  const fs::path file = path_ / "FORMAT";
  const Format ours{schema_version(), engine::embedded_version()};
  const Format found = fs::exists(file) ? read_format(file) : Format{};
  if (found.schema > ours.schema || version_numbers(found.engine) > version_numbers(ours.engine)) {
    fail(Fault::kInvalid,
         "the store in {} was written by a newer Spanfold (format {}, engine {}; this one has format {}, engine {}): "
         "upgrade, or choose another --data",
         path_.native(), found.schema, found.engine, ours.schema, ours.engine);
  }
  format_ = found;
  make_store_private(path_);
}

void DataDirectory::claim_for_engine() { write_format({format_.schema, engine::embedded_version()}); }

void DataDirectory::claim_for_schema() { write_format({schema_version(), engine::embedded_version()}); }

DataDirectory::Format DataDirectory::read_format(const fs::path& file) {
  constexpr std::string_view kSchema = "format ";
  constexpr std::string_view kEngine = "engine ";
  const std::string text = read_file(file);
  const std::vector<std::string_view> lines = split(text, '\n');
  if (lines.size() >= 2 && lines[0].starts_with(kSchema) && lines[1].starts_with(kEngine)) {
    if (const auto schema = parse_number<int>(trim(lines[0].substr(kSchema.size())))) {
      return {*schema, std::string(trim(lines[1].substr(kEngine.size())))};
    }
  }
  fail(Fault::kInvalid, "{} is damaged, or of a newer Spanfold: it reads {}", file.native(), excerpt(text));
}

void DataDirectory::write_format(const Format& format) {
  if (format == format_) return;
  replace_file(path_ / "FORMAT", fmt::format("format {}\nengine {}\n", format.schema, format.engine));
  format_ = format;
}

}  // namespace spanfold::store
