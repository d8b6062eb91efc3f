#include "demo/visit.h"

#include <array>

#include <fmt/format.h>

namespace spanfold::demo {
namespace {

constexpr uint64_t kProducts = 50'000;

constexpr std::array<std::string_view, 5> kUserAgents{
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36",
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Mobile Safari/537.36",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 "
    "Safari/605.1.15",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 "
    "Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
};

std::string random_uuid(Random& random) {
  const uint64_t high = random.next();
  const uint64_t low = random.next();
  return fmt::format("{:08x}-{:04x}-4{:03x}-a{:03x}-{:012x}", high >> 32, (high >> 16) & 0xffff, high & 0xfff,
                     low & 0xfff, low >> 16);
}

}  // namespace

Visit::Visit(Random& random) : product_(100'000 + random.below(kProducts)), order_(random_uuid(random)) {
  const uint64_t user = random.below(kUsers);
  Random habits(user);  // A user keeps one session, address and browser.
  user_ = fmt::format("u{}", user);
  session_ = fmt::format("{:016x}", habits.next());
  const uint64_t host = habits.next();
  address_ = fmt::format("10.{}.{}.{}", host & 0xff, (host >> 8) & 0xff, (host >> 16) & 0xff);
  browser_ = habits.pick(kUserAgents);
}

std::string_view Visit::fill(std::string_view pattern, Random& random, Arena& arena) const {
  if (!pattern.contains('{')) return pattern;
  const uint64_t token = random.next() >> 16;
  fmt::memory_buffer text;
  fmt::format_to(fmt::appender(text), fmt::runtime(pattern), fmt::arg("user", user_), fmt::arg("session", session_),
                 fmt::arg("thread", 20 + token % 32), fmt::arg("count", 1 + token % 24), fmt::arg("product", product_),
                 fmt::arg("order", order_), fmt::arg("address", address_), fmt::arg("browser", browser_),
                 fmt::arg("token", token));
  return arena.copy(std::string_view(text.data(), text.size()));
}

}  // namespace spanfold::demo
