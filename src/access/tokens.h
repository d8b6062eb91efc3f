#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/scope.h"
#include "base/time.h"
#include "engine/engine.h"
#include "model/tenant.h"

namespace spanfold::access {

struct Token {
  Tenant tenant;
  TokenScope scope = TokenScope::kNone;
  std::string name;
  std::optional<std::string> viewer;  // Whose view of activity it is limited to: a user id, or `anonymous`.
  Timestamp created;
  std::string hash;
  Timestamp expires;    // The epoch for never.
  Timestamp last_used;  // Likewise. Only `list` fills it in.

  // Names the token without giving it away.
  std::string id() const { return hash.substr(0, 12); }
};

// The secrets that come from the configuration. Without an admin token or a proxy, no token is required.
struct ConfiguredTokens {
  std::string admin;
  std::string metrics;
  std::string proxy;
};

// The tokens in force: the configured and the stored ones. Thread-safe.
//
// They are all held in memory, so `find` never waits for the store. A change holds at once on this server, and within
// seconds on others that share the store. A server that can't read them for longer stops honouring the stored ones.
class Tokens {
 public:
  // `is_shared` says whether other servers may change the store.
  Tokens(engine::Engine& engine, const ConfiguredTokens& configured, bool is_shared);

  bool required() const { return !configured_.empty() || !proxy_hash_.empty(); }
  bool is_proxy_secret(std::string_view secret) const;
  bool any_stored() const;

  // Throws kUnauthorized for one that has expired, and kUnavailable when it may not know of a change.
  std::optional<Token> find(std::string_view secret) const;
  // The `ci` token of this id, if `signature` is the one that GitHub makes of `body` with it as the secret.
  std::optional<Token> find_signer(std::string_view id, std::string_view body, std::string_view signature) const;
  // Oldest first.
  std::vector<Token> list(const Tenant& tenant);

  // Fills in the token's `created` and `hash`, stores it, and returns its secret, which is kept nowhere.
  std::string create(Token& token);
  // Throws kNotFound unless the tenant has such a token.
  Token revoke(const Tenant& tenant, std::string_view id);

  // Reads the stored tokens again. Where the store is shared, call it every two seconds.
  void reload();
  // Stores when they were last used.
  void save_uses();

 private:
  std::optional<Token> find_stored(const std::string& hash_or_id) const;
  Token use(Token token) const;
  void write(const Token& token, bool revoked);

  engine::Engine& engine_;
  const bool is_shared_;
  std::map<std::string, TokenScope> configured_;  // By hash.
  std::string proxy_hash_;

  std::mutex store_mutex_;  // Held across the store's reads and writes, so that a reload can't undo a change.
  mutable std::mutex mutex_;
  std::map<std::string, Token> by_hash_;  // Guarded by mutex_.

  mutable std::map<std::string, Timestamp> unsaved_uses_;  // Likewise.
  std::chrono::steady_clock::time_point read_at_;          // Guarded by mutex_.
};

}  // namespace spanfold::access
