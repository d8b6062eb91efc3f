#include "net/http/outcome.h"

#include <algorithm>

#define ZLIB_CONST
#include <zlib.h>

#include "base/status.h"
#include "base/text.h"

namespace spanfold::net {
namespace {

constexpr std::string_view kContentSecurityPolicy =
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'; "
    "form-action 'self'";

bool accepts_gzip(const Request& request) {
  return std::ranges::any_of(split(request.header("accept-encoding"), ','), [](std::string_view offer) {
    const auto parts = split(offer, '=');
    return trim(offer).starts_with("gzip") && (parts.size() == 1 || parse_number<double>(trim(parts[1])) != 0.0);
  });
}

bool is_worth_compressing(const Reply& reply) {
  const bool is_text = reply.content_type.starts_with("text/") || reply.content_type.contains("json");
  return is_text && reply.body.size() >= 4 * kKiB && reply.body.size() <= kGiB;
}

void compress_body(Reply& reply) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) return;
  std::string packed(reply.body.size() / 2, '\0');  // What doesn't shrink to half goes as it is.
  stream.next_in = reinterpret_cast<const Bytef*>(reply.body.data());
  stream.avail_in = static_cast<uInt>(reply.body.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  if (deflate(&stream, Z_FINISH) == Z_STREAM_END) {
    reply.body = packed.substr(0, stream.total_out);
    reply.headers["Content-Encoding"] = "gzip";
  }
  deflateEnd(&stream);
}

Reply failure_reply(const Error& error, const Exchange& exchange) {
  const auto format = exchange.route ? exchange.route->format_error : nullptr;
  Reply reply = format ? format(exchange.request, error) : error_reply(error);
  if (is_retryable(error.fault()))
    reply.headers.try_emplace("Retry-After", std::to_string(exchange.retry_after.count()));
  if (error.fault() == Fault::kUnauthorized) reply.headers["WWW-Authenticate"] = "Bearer";
  return reply;
}

}  // namespace

Reply finish_for_http(Outcome outcome, const Exchange& exchange, const Origins& origins) {
  Reply reply = outcome ? std::move(*outcome) : failure_reply(outcome.error(), exchange);
  if (exchange.route && is_for_telemetry(exchange.route->scope))
    origins.share(exchange.request, exchange.route->scope, reply);
  if (!reply.content_type.empty()) reply.headers["Content-Type"] = reply.content_type;
  reply.headers.try_emplace("Cache-Control", "no-store");
  reply.headers["Content-Security-Policy"] = kContentSecurityPolicy;
  reply.headers["X-Content-Type-Options"] = "nosniff";
  if (is_worth_compressing(reply)) {
    reply.headers["Vary"] = "Accept-Encoding";
    if (accepts_gzip(exchange.request)) compress_body(reply);
  }
  return reply;
}

}  // namespace spanfold::net
