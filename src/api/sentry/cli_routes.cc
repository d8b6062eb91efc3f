#include <algorithm>
#include <functional>

#include "api/audit.h"
#include "api/json_body.h"
#include "api/routes.h"
#include "base/text.h"
#include "errors/sourcemaps/files.h"
#include "errors/sourcemaps/library.h"
#include "formats/sentry/artifact_bundle.h"
#include "net/multipart.h"

// As much of Sentry's own API as sentry-cli and the bundlers' plugins need to upload source maps. The token decides
// the tenant, so any organization and project will do.
namespace spanfold::api {
namespace {

constexpr uint64_t kChunkSize = 8 * kMiB;
constexpr uint64_t kLargestBundle = 128 * kMiB;

Reply sentry_failure(const Request&, const Error& error) {
  return json_reply(json::object{{"detail", error.what()}}, net::http_status(error.fault()));
}

Reply describe_chunks(const Services& services, Request& request) {
  const bool is_secure = services.settings.has_tls || request.header("x-forwarded-proto") == "https";
  const std::string base = !services.settings.public_url.empty()
                               ? services.settings.public_url
                               : fmt::format("{}://{}", is_secure ? "https" : "http", request.header("host"));
  return json_reply(json::object{{"url", repair_utf8(base + request.path)},
                                 {"chunkSize", kChunkSize},
                                 {"chunksPerRequest", 1},
                                 {"maxRequestSize", kChunkSize},
                                 {"maxFileSize", kLargestBundle},
                                 {"concurrency", 2},
                                 {"hashAlgorithm", "sha1"},
                                 {"accept", json::array{"release_files", "artifact_bundles", "artifact_bundles_v2"}}});
}

Reply post_chunks(const Services& services, Request& request) {
  for (const std::string_view chunk : net::parts_of(request)) errors::store_file(services.store, request.tenant, chunk);
  return json_reply(json::object{});
}

// It is called before the chunks are sent, to learn which are missing, and again afterwards.
Reply assemble(const Services& services, Request& request) {
  const JsonBody body(request.body, {});
  const json::value* chunks = body.find("chunks");
  if (chunks == nullptr || !chunks->is_array() || chunks->get_array().size() > 1'000 ||
      !std::ranges::all_of(chunks->get_array(), &json::value::is_string))
    fail(Fault::kInvalid, "`chunks` must be a list of up to 1,000 SHA-1 hashes");

  store::Reader reader(services.store, request.tenant, {.cancel = request.cancel});
  std::string archive;
  json::array missing;
  for (const json::value& hash : chunks->get_array()) {
    const std::optional<std::string> chunk = errors::read_stored_file(reader, std::string(hash.get_string()));
    chunk ? void(archive += *chunk) : missing.push_back(hash);
    if (archive.size() > kLargestBundle)
      fail(Fault::kTooLarge, "an artifact bundle has at most {}: upload it in parts", format_size(kLargestBundle));
  }
  if (!missing.empty()) return json_reply(json::object{{"state", "not_found"}, {"missingChunks", missing}});
  if (errors::sha1_of(archive) != body.required_text("checksum"))
    fail(Fault::kInvalid, "the chunks don't add up to the `checksum`");

  std::vector<errors::UploadedMap> maps;
  const std::string release = body.text("version").value_or("");
  formats::read_artifact_bundle(archive, errors::kLargestMap, [&](const formats::BundledMap& map) {
    maps.push_back(errors::store_map(services.store, request.tenant,
                                     {std::string(map.script), release, std::string(map.debug_id)}, map.content));
  });
  errors::register_maps(services.store, request.tenant, maps);
  services.maps.forget(request.tenant);
  audit(services, request, "sourcemap.upload", fmt::format("a bundle of {}", maps.size()), release);
  return json_reply(json::object{{"state", "ok"}, {"missingChunks", json::array()}});
}

// A release is nothing but a name on maps and events, so there is nothing to store.
Reply confirm_release(const Services&, Request& request) {
  const auto named = request.segments.find("version");
  const std::string version =
      named != request.segments.end() ? named->second : JsonBody(request.body, {}).required_text("version");
  return json_reply(json::object{{"version", version}, {"dateCreated", format_time(now())}});
}

Reply list_nothing(const Services&, Request&) { return json_reply(json::array()); }

}  // namespace

void add_sentry_cli_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view method, std::string_view path, Reply (*handler)(const Services&, Request&)) {
    routes.push_back({method, path, TokenScope::kCi, Handler(std::bind_front(handler, services)), sentry_failure});
  };
  add("GET", "/api/0/organizations/{org}/chunk-upload", describe_chunks);
  add("POST", "/api/0/organizations/{org}/chunk-upload", post_chunks);
  add("POST", "/api/0/organizations/{org}/artifactbundle/assemble", assemble);
  add("POST", "/api/0/organizations/{org}/releases", confirm_release);
  add("PUT", "/api/0/organizations/{org}/releases/{version}", confirm_release);
  add("POST", "/api/0/projects/{org}/{project}/releases", confirm_release);
  add("PUT", "/api/0/projects/{org}/{project}/releases/{version}", confirm_release);
  add("GET", "/api/0/organizations/{org}/repos", list_nothing);
}

}  // namespace spanfold::api
