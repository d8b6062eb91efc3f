#include "demo/stack_trace.h"

#include <array>
#include <utility>

#include <fmt/format.h>

namespace spanfold::demo {
namespace {

struct Dialect {
  std::string_view wrapper;
  std::string_view stack;
};

// By Runtime.
constexpr std::array<Dialect, 3> kDialects{{
    {"UpstreamError",
     "{type}: {message}\n"
     "    at {function} (/app/src/{service}.js:{line}:17)\n"
     "    at async dispatch (/app/src/router.js:58:5)\n"
     "    at async withSpan (/app/src/telemetry.js:31:12)\n"
     "    at async Server.<anonymous> (/app/node_modules/fastify/lib/handleRequest.js:137:9)"},
    {"shop.rpc.UpstreamException",
     "{type}: {message}\n"
     "\tat shop.{service}.Handlers.{function}(Handlers.java:{line})\n"
     "\tat shop.rpc.Dispatcher.dispatch(Dispatcher.java:74)\n"
     "\tat io.grpc.internal.SerializingExecutor.run(SerializingExecutor.java:133)\n"
     "\tat java.base/java.lang.Thread.run(Thread.java:1583)"},
    {"UpstreamError",
     "Traceback (most recent call last):\n"
     "  File \"/usr/lib/python3.12/site-packages/grpc/_server.py\", line 610, in _call_behavior\n"
     "  File \"/app/{service}/server.py\", line 46, in dispatch\n"
     "  File \"/app/{service}/handlers.py\", line {line}, in {function}\n"
     "{type}: {message}"},
}};

const Dialect& dialect_of(Service service) { return kDialects[std::to_underlying(runtime_of(service))]; }

}  // namespace

std::string_view wrapper_exception(Service service) { return dialect_of(service).wrapper; }

std::string stack_trace(Service service, std::string_view function, std::string_view type, std::string_view message) {
  return fmt::format(fmt::runtime(dialect_of(service).stack), fmt::arg("type", type), fmt::arg("message", message),
                     fmt::arg("service", name_of(service)), fmt::arg("function", function),
                     fmt::arg("line", 13 * function.size()));
}

}  // namespace spanfold::demo
