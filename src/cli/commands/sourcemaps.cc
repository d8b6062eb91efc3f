#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "base/file.h"
#include "base/http/url.h"
#include "base/json.h"
#include "base/size.h"
#include "base/text.h"
#include "cli/api_options.h"
#include "cli/commands/commands.h"
#include "cli/output/table.h"

namespace spanfold::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kMapsPath = "/api/v1/sourcemaps";

bool has_extension(const fs::path& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, path.extension().native()) > 0;
}

// What a script's last `//# NAME=` comment gives.
std::string_view comment_in(std::string_view script, std::string_view name) {
  const size_t start = script.rfind(fmt::format("//# {}=", name));
  if (start == std::string_view::npos || (start > 0 && script[start - 1] != '\n' && script[start - 1] != ';'))
    return "";
  script.remove_prefix(script.find('=', start) + 1);
  return trim(script.substr(0, script.find('\n')));
}

// A compiler may leave the sources out of its map. They are beside it only here.
std::string with_sources(std::string text, const fs::path& folder) {
  if (text.contains("\"sourcesContent\"") || !text.starts_with('{')) return text;
  json::value map = parse_json(text);
  const json::value* sources = map.as_object().if_contains("sources");
  if (sources == nullptr || !sources->is_array()) return text;
  const json::value* root = map.as_object().if_contains("sourceRoot");
  json::array contents;
  for (const json::value& source : sources->get_array()) {
    const fs::path path = folder / (root != nullptr && root->is_string() ? cell(*root) : "") / cell(source);
    const bool is_code =
        has_extension(path, {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte"});
    contents.push_back(is_code && fs::is_regular_file(path) ? json::value(repair_utf8(read_file(path)))
                                                            : json::value());
  }
  map.as_object()["sourcesContent"] = std::move(contents);
  return to_text(map);
}

struct FoundMap {
  std::string content;
  std::string debug_id;
};

// The one that the script holds or names, else the one beside it. The script itself may have been removed.
std::optional<FoundMap> map_of(const fs::path& script) {
  const std::string text = fs::is_regular_file(script) ? read_file(script) : "";
  const std::string_view named = comment_in(text, "sourceMappingURL");
  const std::string debug_id(comment_in(text, "debugId"));
  if (named.starts_with("data:"))
    return FoundMap{decode_base64(named.substr(named.find(',') + 1)).value_or(""), debug_id};
  for (const fs::path& path :
       {script.parent_path() / percent_decode(named.substr(0, named.find('?'))), fs::path(script.native() + ".map")}) {
    if (has_extension(path, {".map"}) && fs::is_regular_file(path))
      return FoundMap{with_sources(read_file(path), path.parent_path()), debug_id};
  }
  return std::nullopt;
}

std::set<fs::path> scripts_in(const fs::path& folder) {
  if (!fs::is_directory(folder))
    throw WrongCall(fmt::format("{} is no folder: name the one that has the build", excerpt(folder.native())));
  std::set<fs::path> scripts;
  for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    if (entry->path().filename() == "node_modules") entry.disable_recursion_pending();
    const fs::path path = has_extension(*entry, {".map"}) ? fs::path(*entry).replace_extension() : entry->path();
    if (has_extension(path, {".js", ".mjs", ".cjs", ".bundle", ".jsbundle"})) scripts.insert(path);
  }
  return scripts;
}

void print_maps(const json::object& reply) {
  Table table({"ID", "RELEASE", "FILE", "DEBUG ID", ">SIZE", "EXPIRES (UTC)"});
  for (const json::value& map : reply.at("sourcemaps").as_array()) {
    table.add({cell(map.at("id")), cell(map.at("release")), cell(map.at("file")), cell(map.at("debug_id")),
               format_size(map.at("bytes").to_number<uint64_t>()), time_cell(map.at("expires"))});
  }
  table.empty() ? fmt::print("There are no source maps. `spanfold sourcemaps upload` adds some.\n") : table.print();
}

// One map that is refused doesn't cost the others.
int upload_maps(const ApiOptions& api, const fs::path& folder, const std::string& release) {
  client::Client client = api.client();
  json::array uploaded;
  size_t refused = 0;
  for (const fs::path& script : scripts_in(folder)) {
    const std::string file = script.lexically_relative(folder);
    try {
      const std::optional<FoundMap> map = map_of(script);
      if (!map) continue;
      uploaded.push_back(parse_json(client.send({"POST",
                                                 kMapsPath,
                                                 {{"file", file}, {"release", release}, {"debug_id", map->debug_id}},
                                                 "application/json",
                                                 map->content})));
    } catch (const Error& error) {
      if (error.fault() != Fault::kInvalid && error.fault() != Fault::kTooLarge) throw;
      fmt::print(stderr, "spanfold: {}: {}\n", printable(file), printable(error.what()));
      ++refused;
    }
  }
  if (uploaded.empty() && refused == 0)
    fail(Fault::kInvalid, "{} has no script with a source map: have the bundler write them", excerpt(folder.native()));
  if (!uploaded.empty()) api.print(json::object{{"sourcemaps", uploaded}}, print_maps);
  return refused == 0 ? kDone : kFailed;
}

}  // namespace

void add_sourcemaps_command(Command& program) {
  const std::string example = "spanfold sourcemaps upload dist --release 2.4.0";
  Command& family = program.add("sourcemaps", "Upload, list and delete source maps", example);

  Command& upload = family.add("upload", "Upload the source maps of a build", example);
  const std::string& folder = upload.argument("DIR", "The folder with the bundles and their .map files");
  const std::string& release =
      upload.text("--release VERSION", "As the events name it; needless with debug ids or hashed names");
  upload.action([api = ApiOptions(upload).json(), &folder, &release] { return upload_maps(api, folder, release); });

  Command& list = family.add("list", "List a tenant's source maps", "spanfold sourcemaps list --release 2.4.0");
  list.action([api = ApiOptions(list).parameter("--release VERSION", "Only those of one release").json()] {
    return api.show(kMapsPath, print_maps);
  });

  Command& remove = family.add("delete", "Delete a source map", "spanfold sourcemaps delete 3f9a1c07be52d4a1");
  const std::string& id = remove.argument("ID", "From `spanfold sourcemaps list`");
  remove.action([api = ApiOptions(remove).json(), &id] {
    api.print(parse_json(api.client().send({"DELETE", fmt::format("{}/{}", kMapsPath, percent_encode(id))})),
              [](const json::object& map) {
                fmt::print("Deleted the source map of {}.\n", printable(cell(map.at("file"))));
              });
    return kDone;
  });
}

}  // namespace spanfold::cli
