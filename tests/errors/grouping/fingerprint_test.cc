#include "errors/grouping/fingerprint.h"

#include <string>

#include <gtest/gtest.h>

#include "errors/grouping/browser.h"

namespace spanfold::errors {
namespace {

std::string grouping_key(std::string_view service, const ErrorEvent& event) { return group(service, event).key; }
Fingerprint fingerprint_of(std::string_view service, const ErrorEvent& event) {
  return fingerprint_of(event, group(service, event));
}

std::string key_of(std::string_view stack, std::string_view message = "boom", std::string_view type = "Error") {
  return grouping_key("shop", {.type = type, .message = message, .stack = stack});
}

TEST(Grouping, OneThrowInThreeBrowsersAndThreeBuilds) {
  const std::string chrome = key_of(R"(TypeError: Cannot read properties of undefined (reading 'price')
    at Cart.total (https://shop.example/assets/cart-BxT3k_9a.js:10:5)
    at HTMLButtonElement.onClick (https://shop.example/assets/main.3f9a1c2e.js:2:77)
    at dispatch (https://shop.example/assets/vendor-aa11bb22.js:1:1))",
                                    "Cannot read properties of undefined (reading 'price')", "TypeError");
  EXPECT_EQ(chrome, "shop\nTypeError\nassets/cart total\nassets/main onClick\n");
  EXPECT_EQ(chrome, key_of(R"(total@https://cdn.example/assets/cart-Dq81-zPw.js?v=3:44:1
render/onClick@https://cdn.example/assets/main.00ff77aa.js:9:9
EventListener.handleEvent*start@https://cdn.example/assets/main.00ff77aa.js:1:9)",
                           "can't access property \"price\", item is undefined", "TypeError"));
  EXPECT_EQ(chrome, key_of(R"(total@http://localhost:8080/assets/cart-CkLmNoPq.js:1:2
forEach@[native code]
onClick@http://localhost:8080/assets/main.abcdefab.js:3:4)",
                           "undefined is not an object (evaluating 'item.price')", "TypeError"));
}

TEST(Grouping, AnEnginesMessageCountsWithoutFrames) {
  EXPECT_NE(key_of("", "a is not a function", "TypeError"), key_of("", "a is not defined", "TypeError"));
}

TEST(Grouping, Node) {
  EXPECT_EQ(key_of(R"(Error: boom
    at Parser.parse (/app/node_modules/pg/parser.js:1:1)
    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)
    at async save (file:///app/src/orders.mjs:12:3)
    at /app/src/routes.js:4:4)"),
            "shop\nError\nsrc/orders save\nsrc/routes \nboom");
}

TEST(Grouping, PythonTakesTheLastOfAChain) {
  EXPECT_EQ(key_of(R"(Traceback (most recent call last):
  File "/app/db.py", line 1, in fetch
KeyError: 1

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/usr/lib/python3.12/site-packages/flask/app.py", line 880, in dispatch
    return view()
  File "/app/views.py", line 10, in checkout
    total()
  File "/app/cart.py", line 22, in total
ValueError: boom)"),
            "shop\nError\napp/cart.py total\napp/views.py checkout\nboom");
}

TEST(Grouping, JavaLeavesOutCausesAndLambdaNumbers) {
  EXPECT_EQ(key_of(R"(java.lang.IllegalStateException: boom
	at java.base/java.util.Optional.orElseThrow(Optional.java:403)
	at app//shop.Cart.lambda$total$3(Cart.java:10) ~[shop.jar:1.2]
	at shop.Cart$$SpringCGLIB$$0.total(<generated>)
	at shop.Api.post(Unknown Source)
Caused by: java.io.IOException
	at shop.Disk.read(Disk.java:1))"),
            "shop\nError\nshop.Cart.lambda$total$\nshop.Api.post\nboom");
}

TEST(Grouping, GoStartsBelowThePanic) {
  EXPECT_EQ(key_of(R"(goroutine 7 [running]:
shop/web.Recover.func1()
	/src/web/recover.go:9 +0x1d
panic({0x6b2f40, 0xc000012345})
	/usr/local/go/src/runtime/panic.go:770 +0x132
shop/cart.(*Cart).Total(0xc000012345)
	/src/cart/cart.go:10 +0x1d
net/http.HandlerFunc.ServeHTTP(0x0?)
	/usr/local/go/src/net/http/server.go:2166 +0x29
created by shop/web.Serve in goroutine 1
	/src/web/serve.go:3 +0x4b4)"),
            "shop\nError\nshop/cart.(*Cart).Total\nboom");
}

TEST(Grouping, DotNet) {
  EXPECT_EQ(key_of("System.Exception: boom\r\n"
                   "   at System.Linq.Enumerable.First[T](IEnumerable`1 source)\r\n"
                   "   at Shop.Cart.<Total>d__12.MoveNext() in C:\\src\\Cart.cs:line 10\r\n"
                   "   at Shop.Api.Post(Int32 id)"),
            "shop\nError\nShop.Cart.<Total>d__.MoveNext\nShop.Api.Post\nboom");
}

TEST(Grouping, RubyOldAndNew) {
  const std::string key = key_of(R"(/app/models/cart.rb:10:in `total': boom (RuntimeError)
	from /usr/local/bundle/gems/rack-3.0.8/lib/rack.rb:5:in `call')");
  EXPECT_EQ(key, "shop\nError\nmodels/cart.rb total\nboom");
  EXPECT_EQ(key, key_of("/srv/releases/20260102/models/cart.rb:99:in 'Cart#total'"));
}

TEST(Grouping, ARouteInASpansNameIsNoValue) {
  const auto named = [](std::string_view name) {
    return grouping_key("shop", {.message = name, .message_is_span_name = true});
  };
  EXPECT_NE(named("GET /orders/{id}"), named("GET /carts/{id}"));
  EXPECT_EQ(named("GET /orders/1?a=b"), named("GET /orders/2"));
}

// Changing this value regroups everyone's errors, which needs heirs for the old groups (layout/heirs.h).
TEST(Fingerprint, IsStable) {
  EXPECT_EQ(fingerprint_of("shop", {.type = "Error", .message = "order 17 not found"}).hex(), "7fa3a3d5275eda0a");
}

TEST(Fingerprint, TheSendersOwnWins) {
  EXPECT_EQ(fingerprint_of("a", {.fingerprint = "00000000DEADBEEF"}).hex(), "00000000deadbeef");
  EXPECT_EQ(fingerprint_of("a", {.message = "x", .fingerprint = "db"}), fingerprint_of("b", {.fingerprint = "db"}));
  EXPECT_EQ(fingerprint_of("a", {.fingerprint = "{{ default }}"}), fingerprint_of("a", {}));
  EXPECT_NE(fingerprint_of("a", {.message = "x", .fingerprint = "{{ default }}\neu"}),
            fingerprint_of("a", {.message = "y", .fingerprint = "{{ default }}\neu"}));
}

TEST(Browser, Families) {
  EXPECT_EQ(browser_family("Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
                           "Chrome/131.0.0.0 Safari/537.36"),
            "Chrome");
  EXPECT_EQ(browser_family("Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0"), "Firefox");
  EXPECT_EQ(browser_family("?"), "Other");
  EXPECT_EQ(browser_family(""), "");
}

}  // namespace
}  // namespace spanfold::errors
