// Sends the shop's traffic to any OTLP/HTTP receiver. It takes a plan as JSON, and prints what it did as JSON.

#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include "base/hash.h"
#include "base/json.h"
#include "client/client.h"
#include "demo/shop.h"
#include "formats/otlp/writer.h"

namespace spanfold::bench {
namespace {

using Clock = std::chrono::steady_clock;

std::string noise(size_t bytes) {
  std::string text;
  while (text.size() < bytes) text += TraceId{hash_fields(text.size())}.hex();
  return text;
}

// support/spans.js explains the fields.
struct Plan {
  const json::value& given;
  std::string url{given.at("url").as_string()};
  Window window{time("from"), time("to")};
  size_t requests = number("requests");
  size_t traces_per_request = number("tracesPerRequest");
  size_t connections = number("connections");
  size_t tenants = number("tenants");
  size_t span_names = number("spanNames");
  bool own_resources = number("ownResources") != 0;
  std::string padding = noise(number("resourceBytes"));
  std::chrono::microseconds pause{number("pauseMicros")};

  size_t number(std::string_view key) const { return given.at(key).to_number<size_t>(); }
  Timestamp time(std::string_view key) const { return Timestamp(std::chrono::milliseconds(number(key))); }

  Window window_of(size_t request) const {
    const Duration step = window.length() / requests;
    return {window.from + step * request, window.from + step * (request + 1)};
  }
};

class RequestWriter final : public SpanSink {
 public:
  explicit RequestWriter(const Plan& plan) : plan_(plan) {}

  void set_origin(const Origin& origin) override {
    origin_ = origin;
    plan_.padding.empty() ? writer.set_origin(origin) : extend_resource(plan_.padding);
  }
  void add(const Span& span) override {
    if (plan_.own_resources) extend_resource(span.span_id.hex());
    last_trace = span.trace_id;
    writer.add(span);
  }

  formats::OtlpProtobufWriter writer;
  TraceId last_trace;

 private:
  void extend_resource(std::string_view text) {
    std::vector resource(origin_.resource.begin(), origin_.resource.end());
    resource.push_back({"faas.instance", Value::of_string(text)});
    writer.set_origin({resource, origin_.scope});
  }

  const Plan& plan_;
  Origin origin_;
};

// Takes requests in turn with the other connections. Each has its own seed, so every run sends the same spans.
json::array send_requests(const Plan& plan, std::atomic<size_t>& next, Clock::time_point began) {
  std::vector<client::Client> clients;
  clients.reserve(plan.tenants);
  while (clients.size() < plan.tenants) {
    clients.emplace_back(
        client::Options{.url = plan.url, .tenant = clients.empty() ? "" : fmt::format("team-{}", clients.size())});
  }

  json::array sent;
  for (size_t request = next++; request < plan.requests; request = next++) {
    RequestWriter sink(plan);
    demo::Shop shop(request, {.even_load = true, .span_names = plan.span_names});
    const size_t spans = shop.generate(plan.window_of(request), plan.traces_per_request, sink);
    const std::string body = sink.writer.take();

    std::this_thread::sleep_until(began + plan.pause * request);
    const Clock::time_point asked = Clock::now();
    const size_t tenant = request % plan.tenants;
    clients[tenant].send(
        {.method = "POST", .path = "/v1/traces", .content_type = "application/x-protobuf", .body = body});
    sent.push_back({{"spans", spans},
                    {"bytes", body.size()},
                    {"ms", std::chrono::duration<double, std::milli>(Clock::now() - asked).count()},
                    {"tenant", tenant},
                    {"traceId", sink.last_trace.hex()}});
  }
  return sent;
}

json::array carry_out(const Plan& plan) {
  std::atomic<size_t> next = 0;
  const Clock::time_point began = Clock::now();
  std::vector<std::future<json::array>> connections;
  while (connections.size() < plan.connections) {
    connections.push_back(std::async(std::launch::async, [&] { return send_requests(plan, next, began); }));
  }
  json::array sent;
  for (auto& connection : connections) {
    for (json::value& request : connection.get()) sent.push_back(std::move(request));
  }
  return sent;
}

}  // namespace
}  // namespace spanfold::bench

int main(int argc, char** argv) {
  using namespace spanfold;
  try {
    const json::value plan = parse_json(argc == 2 ? argv[1] : "");
    fmt::print("{}\n", to_text(bench::carry_out({plan})));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
