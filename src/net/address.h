#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spanfold::net {

// Where a server listens.
struct Address {
  std::string host;  // An IPv6 address is without its brackets.
  uint16_t port = 0;

  // `HOST:PORT`, `[::1]:PORT`, or `:PORT` for every IPv4 interface.
  static std::optional<Address> parse(std::string_view text);
  std::string text() const;
};

// The host of `HOST` or `HOST:PORT`, in lower case and without brackets.
std::string host_of(std::string_view authority);
// Whether a host always means this machine.
bool is_loopback(const std::string& host);

// A certificate chain and its key, in PEM.
struct TlsIdentity {
  std::string certificate;
  std::string key;
};

}  // namespace spanfold::net
