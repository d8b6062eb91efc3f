#include "app/pages.h"

#include <algorithm>

#include "base/text.h"

namespace spanfold::app {
namespace {

std::string content_type_of_file(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "application/octet-stream";
}

}  // namespace

net::Reply page_reply(const net::Request& request) {
  const EmbeddedFiles files = page_files();
  const bool is_asset = request.path.starts_with("/assets/");
  auto file = std::ranges::find(files, std::string_view(request.path).substr(1), &EmbeddedFile::name);
  if (file == files.end()) {
    if (is_asset) fail(Fault::kNotFound, "there is no file {}: reload the page", excerpt(request.path));
    file = std::ranges::find(files, "index.html", &EmbeddedFile::name);
  }
  // An asset's name holds a hash of its content.
  return {.content_type = content_type_of_file(file->name),
          .body = std::string(file->content),
          .headers = {{"Cache-Control", is_asset ? "public, max-age=31536000, immutable" : "no-cache"}}};
}

}  // namespace spanfold::app
