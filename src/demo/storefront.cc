#include "demo/storefront.h"

#include <array>
#include <string>

#include <fmt/format.h>

#include "base/json.h"
#include "demo/mark.h"
#include "demo/random.h"
#include "demo/visit.h"

namespace spanfold::demo {
namespace {

// Texts are patterns (step.h).
struct PageFault {
  std::string_view type;
  std::string_view message;
  std::string_view bundle;
  std::array<std::string_view, 2> functions;  // Innermost first.
  std::string_view page;
  std::string_view message_outside_chrome = message;
  bool only_in_next_release = false;
};

// The earlier, the commoner.
constexpr std::array<PageFault, 6> kPageFaults{{
    {"TypeError",
     "Cannot read properties of undefined (reading 'price')",
     "cart",
     {"lineTotal", "CartSummary"},
     "/cart",
     "can't access property \"price\", item is undefined"},
    {"ApiError",
     "GET /api/products/{product}/reviews?page={count} failed with status 504",
     "product",
     {"fetchJson", "loadReviews"},
     "/products/{product}"},
    {"ChunkLoadError",
     "Loading chunk {thread} failed: https://cdn.shop.example/assets/{token:x}.js",
     "main",
     {"loadRoute", "navigate"},
     "/search?q=boots"},
    {"ApiError",
     "POST /api/orders/{order}/pay failed with status 409",
     "checkout",
     {"fetchJson", "submitOrder"},
     "/checkout"},
    {.type = "RangeError",
     .message = "No shipping rate for parcel {order} of {count} kg",
     .bundle = "checkout",
     .functions = {"pickRate", "ShippingStep"},
     .page = "/checkout/shipping",
     .only_in_next_release = true},
    {"QuotaExceededError",
     "Couldn't save 'wishlist:{user}': storage is full",
     "account",
     {"persist", "addToWishlist"},
     "/products/{product}"},
}};

constexpr std::string_view kCartSource = R"(export function lineTotal(item?: Item): number {
  return item!.price * item!.quantity;
}

export function CartSummary({ cart }: Props) {
  const totals = [];
  for (let i = 0; i <= cart.length; i++) totals.push(lineTotal(cart[i]));
  return <Totals amounts={totals} />;
}
)";

std::string_view release_name(bool next_release) { return next_release ? "5.13.0" : "5.12.2"; }

std::string script_of(std::string_view bundle, bool next_release) {
  return fmt::format("https://cdn.shop.example/assets/{}-{}.js", bundle, next_release ? "9f27c4e1" : "41d8a0b7");
}

size_t line_of(std::string_view function, bool next_release) { return 7 * function.size() + (next_release ? 12 : 0); }

std::string browser_stack(const PageFault& fault, bool chrome, bool next_release) {
  const std::string script = script_of(fault.bundle, next_release);
  std::string stack;
  const auto add = [&](std::string_view function, std::string_view file) {
    const size_t line = line_of(function, next_release);
    stack += chrome ? fmt::format("    at {} ({}:{}:17)\n", function, file, line)
                    : fmt::format("{}@{}:{}:17\n", function, file, line);
  };
  for (const std::string_view function : fault.functions) add(function, script);
  for (const std::string_view function : {"renderWithHooks", "beginWork", "workLoop"}) {
    add(function, "https://cdn.shop.example/assets/vendor-c03be512.js");
  }
  return stack;
}

void add_browser_error(Timestamp time, Random& random, ErrorSink& sink) {
  Arena arena;
  const Visit visit(random);
  const auto fill = [&](std::string_view pattern) { return visit.fill(pattern, random, arena); };
  const PageFault& fault = kPageFaults[random.below(1 + random.below(kPageFaults.size()))];
  const bool next_release = fault.only_in_next_release || random.chance(0.3);
  const bool chrome = fill("{browser}").contains("Chrome");

  const std::string url = fmt::format("https://shop.example{}", fill(fault.page));
  const auto seconds = time.time_since_epoch() / std::chrono::seconds(1);
  const std::string crumbs = to_text(
      json::array{json::object{{"timestamp", seconds - 9}, {"category", "navigation"}, {"message", url}},
                  json::object{{"timestamp", seconds - 1}, {"category", "ui.click"}, {"message", "button.primary"}}});
  const std::array<Attribute, 5> attributes{
      {{"sentry.breadcrumbs", {ValueType::kArray, crumbs}},
       {"plan", Value::of_string(fill("{user}").ends_with('7') ? "business" : "personal")},
       {"user.id", Value::of_string(fill("{user}"))},
       {"user_agent.original", Value::of_string(fill("{browser}"))},
       {"url.full", Value::of_string(url)}}};
  const std::array<Attribute, 4> resource{{{"service.name", Value::of_string("storefront")},
                                           {"service.version", Value::of_string(release_name(next_release))},
                                           {"deployment.environment.name", Value::of_string("production")},
                                           kDemoMark}};
  sink.add({.source = ErrorSource::kSentry,
            .time = time,
            .type = fault.type,
            .message = fill(chrome ? fault.message : fault.message_outside_chrome),
            .stack = browser_stack(fault, chrome, next_release),
            .attributes = attributes},
           {.resource = resource});
}

}  // namespace

void generate_browser_errors(Window window, size_t events, ErrorSink& sink) {
  Random random(static_cast<uint64_t>(unix_nanos(window.from)));
  for (size_t i = 0; i < events; ++i) {
    add_browser_error(window.from + Duration(random.below(static_cast<uint64_t>(window.length().count()))), random,
                      sink);
  }
}

std::vector<BuiltScript> mapped_scripts() {
  std::vector<BuiltScript> scripts;
  for (const bool next_release : {false, true}) {
    const size_t first = line_of("lineTotal", next_release);
    const size_t second = line_of("CartSummary", next_release);
    // The two segments lead to the source's lines 2 and 7.
    const std::string mappings = std::string(first - 1, ';') + "AACe" + std::string(second - first, ';') + "AAKsC";
    const json::object map{{"sources", json::array{"src/cart/CartSummary.tsx"}},
                           {"sourcesContent", json::array{kCartSource}},
                           {"mappings", mappings}};
    scripts.push_back({script_of("cart", next_release), std::string(release_name(next_release)), to_text(map)});
  }
  return scripts;
}

}  // namespace spanfold::demo
