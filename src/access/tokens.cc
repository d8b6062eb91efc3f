#include "access/tokens.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "base/error.h"
#include "base/text.h"
#include "engine/block.h"
#include "engine/rows.h"

namespace spanfold::access {
namespace {

constexpr Duration kMostStaleness = std::chrono::seconds(8);
constexpr size_t kMostPerTenant = 1000;

// Secrets are long and random, so a fast hash guards them, and comparing hashes leaks nothing through timing.
std::string hash_of(std::string_view secret) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

// Only word characters, as the key of a Sentry DSN must be.
// HMAC replaces a key of over 64 bytes with its SHA-256, so a longer secret's signatures can be checked by its hash.
std::string new_secret(TokenScope scope) {
  std::vector<unsigned char> bytes(scope == TokenScope::kCi ? 32 : 20);
  if (RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) != 1)
    fail(Fault::kUnavailable, "the system gave no random bytes");
  return fmt::format("sf_{:02x}", fmt::join(bytes, ""));
}

std::string signature_of(const Token& token, std::string_view body) {
  const std::string key = boost::algorithm::unhex(token.hash);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), reinterpret_cast<const unsigned char*>(body.data()),
       body.size(), digest.data(), nullptr);
  return fmt::format("sha256={:02x}", fmt::join(digest, ""));
}

}  // namespace

Tokens::Tokens(engine::Engine& engine, const ConfiguredTokens& configured, bool is_shared)
    : engine_(engine), is_shared_(is_shared) {
  reload();
  if (!configured.proxy.empty()) proxy_hash_ = hash_of(configured.proxy);
  if (configured.admin.empty()) return;
  configured_.emplace(hash_of(configured.admin), TokenScope::kOperator);
  if (!configured.metrics.empty()) configured_.emplace(hash_of(configured.metrics), TokenScope::kMonitor);
}

bool Tokens::is_proxy_secret(std::string_view secret) const { return hash_of(secret) == proxy_hash_; }

bool Tokens::any_stored() const {
  const std::scoped_lock lock(mutex_);
  return !by_hash_.empty();
}

std::optional<Token> Tokens::find(std::string_view secret) const {
  const std::string hash = hash_of(secret);
  if (configured_.contains(hash)) return Token{.scope = configured_.at(hash)};
  return (secret.empty() ? std::nullopt : find_stored(hash)).transform(std::bind_front(&Tokens::use, this));
}

std::optional<Token> Tokens::find_signer(std::string_view id, std::string_view body, std::string_view signature) const {
  std::optional<Token> token = find_stored(std::string(id));
  const bool has_signed =
      token && token->scope == TokenScope::kCi && hash_of(signature_of(*token, body)) == hash_of(signature);
  return has_signed ? std::optional(use(*token)) : std::nullopt;
}

Token Tokens::use(Token token) const {
  if (token.expires != kEarliest && token.expires <= now())
    fail(Fault::kUnauthorized, "this token expired at {} UTC", format_time(token.expires).substr(0, 19));
  const std::scoped_lock lock(mutex_);
  unsaved_uses_[token.hash] = now();
  return token;
}

void Tokens::save_uses() {
  struct UseBlock : engine::Block {
    engine::Labels tenant{*this, "tenant"};
    engine::Texts hash{*this, "hash"};
    engine::Values<Timestamp> used{*this, "used", "Int64"};
  } block;
  const std::scoped_lock store_lock(store_mutex_);
  decltype(unsaved_uses_) uses;
  {
    const std::scoped_lock lock(mutex_);
    uses = unsaved_uses_;
    for (const auto& [hash, time] : uses) {
      if (!by_hash_.contains(hash)) continue;
      block.tenant.add(by_hash_.at(hash).tenant.name());
      block.hash.add(hash);
      block.used.add(time);
    }
  }
  if (block.rows() > 0) engine_.insert("token_uses", std::array{block.encode()});
  const std::scoped_lock lock(mutex_);
  std::erase_if(unsaved_uses_,
                [&](const auto& use) { return uses.contains(use.first) && uses.at(use.first) == use.second; });
}

std::optional<Token> Tokens::find_stored(const std::string& hash_or_id) const {
  const std::scoped_lock lock(mutex_);
  if (is_shared_ && std::chrono::steady_clock::now() - read_at_ > kMostStaleness) {
    fail(Fault::kUnavailable, "the token can't be checked while the store doesn't answer: try again later");
  }
  const auto found = by_hash_.lower_bound(hash_or_id);
  if (found == by_hash_.end() || (found->first != hash_or_id && found->second.id() != hash_or_id)) return std::nullopt;
  return found->second;
}

std::vector<Token> Tokens::list(const Tenant& tenant) {
  reload();
  std::map<std::string, Timestamp> uses;
  const std::scoped_lock store_lock(store_mutex_);
  const engine::Output saved =
      engine_.run({"SELECT hash, max(used) FROM token_uses WHERE tenant = {tenant:String} GROUP BY hash",
                   engine::Params().set("tenant", tenant.name())});
  engine::RowReader().each(saved.bytes, [&](const std::string& hash, Timestamp used) { uses[hash] = used; });
  std::vector<Token> tokens;
  const std::scoped_lock lock(mutex_);
  for (const auto& [hash, token] : by_hash_) {
    if (token.tenant == tenant)
      tokens.emplace_back(token).last_used = unsaved_uses_.contains(hash) ? unsaved_uses_.at(hash) : uses[hash];
  }
  std::ranges::sort(tokens, {}, &Token::created);
  return tokens;
}

std::string Tokens::create(Token& token) {
  if (!required()) fail(Fault::kInvalid, "this server asks for no tokens: serve with --admin-token first");
  if (token.viewer && token.scope != TokenScope::kRead && token.scope != TokenScope::kMember)
    fail(Fault::kInvalid, "only a read token or a member token can have a viewer");
  if (list(token.tenant).size() >= kMostPerTenant) {
    fail(Fault::kInvalid, "a tenant has at most {} tokens: revoke some", kMostPerTenant);
  }
  std::string secret = new_secret(token.scope);
  token.hash = hash_of(secret);
  token.created = now();
  write(token, /*revoked=*/false);
  return secret;
}

Token Tokens::revoke(const Tenant& tenant, std::string_view id) {
  for (const Token& token : list(tenant)) {
    if (token.id() != id) continue;
    write(token, /*revoked=*/true);
    return token;
  }
  fail(Fault::kNotFound, "the tenant {} has no token with the id {}: see `spanfold token list`", tenant.name(),
       excerpt(id));
}

void Tokens::write(const Token& token, bool revoked) {
  engine::Params row;
  row.set("hash", token.hash).set("tenant", token.tenant.name()).set("scope", name_of(token.scope));
  row.set("name", token.name)
      .set("viewer", token.viewer.value_or(""))
      .set("created", token.created)
      .set("expires", token.expires);

  const std::scoped_lock store_lock(store_mutex_);
  engine_.run({R"(
      INSERT INTO tokens (hash, tenant, scope, name, viewer, created, expires, revoked)
      SELECT {hash:String}, {tenant:String}, {scope:String}, {name:String}, {viewer:String}, {created:Int64},
             {expires:Int64}, {revoked:UInt8})",
               row.set("revoked", revoked)});
  const std::scoped_lock lock(mutex_);
  if (revoked) {
    by_hash_.erase(token.hash);
  } else {
    by_hash_.emplace(token.hash, token);
  }
}

void Tokens::reload() {
  const std::scoped_lock store_lock(store_mutex_);
  const auto asked_at = std::chrono::steady_clock::now();
  const engine::Output output = engine_.run(
      {.sql = "SELECT hash, tenant, scope, name, viewer, created, expires FROM tokens FINAL WHERE NOT revoked",
       .workload = engine::Workload::kControl});
  std::map<std::string, Token> stored;
  engine::RowReader().each(output.bytes, [&](const std::string& hash, std::string_view tenant, int8_t scope,
                                             const std::string& name, const std::string& viewer, Timestamp created,
                                             Timestamp expires) {
    stored[hash] = {
        Tenant(tenant), TokenScope(scope), name, viewer.empty() ? std::nullopt : std::optional(viewer), created, hash,
        expires};
  });
  const std::scoped_lock lock(mutex_);
  by_hash_ = std::move(stored);
  read_at_ = asked_at;
}

}  // namespace spanfold::access
