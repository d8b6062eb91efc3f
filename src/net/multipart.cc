#include "net/multipart.h"

#include <string>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::net {

std::vector<std::string_view> parts_of(const Request& request) {
  std::string_view boundary;
  for (std::string_view field : split(request.header("content-type"), ';')) {
    if (field = trim(field); strip_prefix(field, "boundary=")) boundary = field;
  }
  if (strip_prefix(boundary, "\"")) strip_suffix(boundary, "\"");
  const std::string delimiter = "\r\n--" + std::string(boundary);

  std::vector<std::string_view> parts;
  const std::string_view body = request.body;
  for (size_t at = body.find(delimiter.substr(2)); !boundary.empty() && at != std::string_view::npos; at += 2) {
    if (body.substr(at + delimiter.size() - 2).starts_with("--")) return parts;
    const size_t content = body.find("\r\n\r\n", at);
    at = content == std::string_view::npos ? content : body.find(delimiter, content + 4);
    if (at == std::string_view::npos) break;
    parts.push_back(body.substr(content + 4, at - content - 4));
  }
  fail(Fault::kInvalid, "the body is not whole multipart/form-data");
}

}  // namespace spanfold::net
