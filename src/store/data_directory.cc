#include "store/data_directory.h"

#include <cerrno>
#include <vector>

#include <fcntl.h>
#include <sys/file.h>

#include "base/error.h"
#include "base/text.h"
#include "engine/embedded.h"
#include "store/migrations.h"

namespace spanfold::store {
namespace {

namespace fs = std::filesystem;

// The file FORMAT: two lines, such as `format 3` and `engine 26.7.3.1`.
struct Format {
  int schema = 0;
  std::string engine;
};

Format read_format(const fs::path& file) {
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

std::vector<int> version_numbers(std::string_view version) {
  std::vector<int> numbers;
  for (const std::string_view piece : split(version, '.')) numbers.push_back(parse_number<int>(piece).value_or(0));
  return numbers;
}

fs::path created_directory(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail(Fault::kInvalid, "can't create {}: {}; choose another --data", path.native(), error.message());
  return fs::canonical(path);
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
  if (found.schema != ours.schema || found.engine != ours.engine) {
    replace_file(file, fmt::format("format {}\nengine {}\n", ours.schema, ours.engine));
  }
}

}  // namespace spanfold::store
