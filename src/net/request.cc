#include "net/request.h"

#include "base/text.h"

namespace spanfold::net {

std::string_view Request::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

std::string Request::media_type() const { return to_lower(trim(split(header("content-type"), ';').front())); }

}  // namespace spanfold::net
