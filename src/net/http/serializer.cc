#include "net/http/serializer.h"

#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/chunk_encode.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "base/text.h"

namespace spanfold::net {
namespace {

namespace http = boost::beast::http;
using boost::beast::buffers_to_string;
using Head = http::response<http::empty_body>;

constexpr unsigned kVersion = 11;

std::string bytes_of(const Head& head) {
  return buffers_to_string(http::fields::writer(head, kVersion, head.result_int()).get());
}

}  // namespace

std::string serialize_head(const Reply& reply, Framing framing, bool is_last) {
  Head head(static_cast<http::status>(reply.status), kVersion);
  for (const auto& [name, value] : reply.headers) head.set(name, printable(value));
  if (framing == Framing::kChunks) head.chunked(true);
  if (framing == Framing::kLength && head.result() != http::status::no_content) head.content_length(reply.body.size());
  head.keep_alive(!is_last);
  return bytes_of(head);
}

std::string serialize_chunk(std::string_view piece) {
  if (piece.empty()) return buffers_to_string(http::make_chunk_last());
  return buffers_to_string(http::make_chunk(boost::asio::const_buffer(piece.data(), piece.size())));
}

std::string serialize_continue() { return bytes_of(Head(http::status::continue_, kVersion)); }

}  // namespace spanfold::net
