#include "demo/journeys.h"

#include <array>

namespace spanfold::demo {
namespace {

using namespace std::chrono_literals;
using enum Service;

Step render() { return compute("render page", 6ms); }

Step get_product() {
  return call(kCatalog, "GetProduct", 1500us,
              {redis("GET", "product:{product}"),
               sql("products", "SELECT name, price, description FROM products WHERE id = $1", 4ms).sometimes(0.3)});
}

Step get_stock() {
  return call(kInventory, "GetStock", 1ms, {sql("stock", "SELECT sum(units) FROM stock WHERE product_id = $1", 3ms)});
}

Step get_cart() { return call(kCart, "GetCart", 1ms, {redis("HGETALL", "cart:{user}")}); }

Step get_quote() { return call(kShipping, "GetQuote", 1ms, {compute("price parcels", 7ms)}); }

Step home_page() {
  return page("GET", "/", 200, {call(kCatalog, "ListFeatured", 2ms, {redis("GET", "featured")}), render()});
}

Step product_page() {
  const Step rank = compute("rank related products", 14ms).failing(0.008, "KeyError", "no embedding for {product}");
  return page("GET", "/products/{product}", 200,
              {get_product(), get_stock().alongside(),
               call(kRecommendation, "ListRelated", 2ms, {rank}).alongside().best_effort(),
               render().failing(0.003, "TypeError", "Product {product} has no price in the shopper's currency")});
}

Step missing_product_page() { return page("GET", "/products/{product}", 404, {get_product()}); }

Step category_page() {
  const Step list = sql("products", "SELECT id, name, price FROM products WHERE category_id = $1 LIMIT 24", 11ms);
  return page("GET", "/categories/{count}", 200, {call(kCatalog, "ListProducts", 2ms, {list}), render()});
}

Step search_page() {
  const Step query = fetch("POST", "index.shop.example", "/products/_search", 28ms)
                         .failing(0.006, "ConnectionError", "the index has no shard free for query {token}");
  return page("GET", "/search", 200, {call(kSearch, "Search", 2ms, {query, compute("rank results", 5ms)}), render()});
}

Step cart_page() { return page("GET", "/cart", 200, {get_cart(), get_quote(), render()}); }

Step add_to_cart() {
  const Step save = redis("HSET", "cart:{user} {product} ?").failing(0.005, "ReplyError", "cart:{user} is read-only");
  return page("POST", "/cart/items", 201, {call(kCart, "AddItem", 1ms, {get_stock(), save})});
}

Step remove_from_cart() {
  return page("DELETE", "/cart/items/{product}", 204,
              {call(kCart, "RemoveItem", 1ms, {redis("HDEL", "cart:{user} {product}")})});
}

// The fault to find: payment's next release looks up a card's history in a way that no index serves.
Step charge() {
  const Step history = sql("charges", "SELECT amount, country FROM charges WHERE lower(card_hash) = $1", 9ms)
                           .stalling_in_next_version(1800ms);
  return call(kPayment, "Charge", 4ms,
              {compute("check fraud", 8ms, {history, compute("score risk", 12ms)}),
               fetch("POST", "cards.example", "/v1/charges/{order}", 110ms)
                   .failing(0.03, "shop.payment.GatewayException", "The card gateway gave status 503 for {order}")});
}

Step place_order() {
  const Step reserve = sql("stock", "UPDATE stock SET units = units - $1 WHERE product_id = $2", 9ms)
                           .failing(0.01, "java.sql.SQLException", "Deadlock on product {product} of order {order}");
  const Step mail = fetch("POST", "mail.example", "/v3/messages", 45ms)
                        .failing(0.015, "TimeoutError", "the receipt for order {order} was not accepted in time");
  return page("POST", "/checkout", 201,
              {call(kCheckout, "PlaceOrder", 9ms,
                    {get_cart(), call(kInventory, "Reserve", 2ms, {reserve}), get_quote().alongside(), charge(),
                     sql("orders", "INSERT INTO orders (id, user_id, total) VALUES ($1, $2, $3)", 7ms),
                     publish("orders", kEmail, {compute("render receipt", 9ms), mail})})});
}

Step order_page() {
  const Step track = call(kShipping, "Track", 1ms, {fetch("GET", "parcels.example", "/tracking/{order}", 60ms)});
  const Step read = sql("orders", "SELECT total, state FROM orders WHERE id = $1", 3ms);
  return page("GET", "/orders/{order}", 200, {call(kCheckout, "GetOrder", 2ms, {read, track}), render()});
}

Step restock() {
  return job(kInventory, "restock shelves",
             {fetch("GET", "warehouse.example", "/deliveries/{product}", 80ms),
              sql("stock", "UPDATE stock SET units = units + $1 WHERE product_id = $2", 14ms),
              redis("DEL", "product:{product}")});
}

struct Journey {
  uint64_t percent;
  Step root;
};

}  // namespace

const Step& pick_journey(Random& random) {
  static const std::array<Journey, 11> kJourneys{{
      {27, product_page()},
      {20, home_page()},
      {16, search_page()},
      {9, category_page()},
      {9, add_to_cart()},
      {6, cart_page()},
      {4, place_order()},
      {4, order_page()},
      {2, remove_from_cart()},
      {2, missing_product_page()},
      {1, restock()},
  }};
  const auto* journey = kJourneys.begin();
  for (uint64_t draw = random.below(100); draw >= journey->percent; ++journey) draw -= journey->percent;
  return journey->root;
}

}  // namespace spanfold::demo
