#include "demo/step.h"

#include <utility>

#include <fmt/core.h>

#include "base/text.h"

namespace spanfold::demo {
namespace {

using namespace std::chrono_literals;

Field number(std::string_view key, Pattern text, std::string_view on_failure = {}) {
  return {key, std::move(text), ValueType::kInt, on_failure};
}

// `check fraud` becomes `checkFraud`, and `GetCart` `getCart`.
std::string identifier(std::string_view words) {
  std::string name;
  for (const std::string_view word : split(words, ' ')) {
    name += name.empty() ? to_lower(word.front()) : static_cast<char>(to_lower(word.front()) - 'a' + 'A');
    name += word.substr(1);
  }
  return name;
}

}  // namespace

Step Step::sometimes(double share) && {
  chance = share;
  return std::move(*this);
}

Step Step::alongside() && {
  concurrent = true;
  return std::move(*this);
}

Step Step::best_effort() && {
  ignores_failure = true;
  return std::move(*this);
}

Step Step::failing(double share, std::string_view type, Pattern message) && {
  failure = {share, type, std::move(message)};
  return std::move(*this);
}

Step Step::stalling_in_next_version(Duration delay) && {
  stall = delay;
  return std::move(*this);
}

Step page(std::string_view method, Pattern path, int status, Steps steps) {
  return {.service = Service::kFrontend,
          .kind = SpanKind::kServer,
          .name = std::string(method),
          .function = "handleRequest",
          .work = 3ms,
          .fields = {{"http.request.method", Pattern(method)},
                     {"url.path", std::move(path)},
                     {"url.scheme", "https"},
                     {"server.address", "www.shop.example"},
                     number("http.response.status_code", std::to_string(status), "500"),
                     {"user_agent.original", "{browser}"},
                     {"client.address", "{address}"},
                     {"user.id", "{user}"},
                     {"session.id", "{session}"}},
          .steps = std::move(steps)};
}

Step call(Service service, std::string_view method, Duration work, Steps steps) {
  const std::string interface = fmt::format("shop.{}", name_of(service));
  Step client{.kind = SpanKind::kClient,
              .name = fmt::format("{}/{}", interface, method),
              .function = identifier(method),
              .work = 900us,
              .fields = {{"rpc.system", "grpc"},
                         {"rpc.service", interface},
                         {"rpc.method", Pattern(method)},
                         number("rpc.grpc.status_code", "0", "13"),
                         {"server.address", fmt::format("{}.shop.svc", name_of(service))},
                         number("server.port", "50051"),
                         {"network.peer.address", "172.20.14.{thread}"}}};
  Step server = client;
  server.service = service;
  server.kind = SpanKind::kServer;
  server.work = work;
  server.fields.push_back({"user.id", "{user}"});
  server.fields.push_back(number("thread.id", "{thread}"));
  server.steps = std::move(steps);
  client.steps.push_back(std::move(server));
  return client;
}

Step publish(std::string_view topic, Service consumer, Steps steps) {
  const auto end_of_queue = [&](SpanKind kind, std::string_view operation) {
    return Step{.kind = kind,
                .name = fmt::format("{} {}", operation, topic),
                .function = fmt::format("{}Message", operation),
                .work = 2ms,
                .fields = {{"messaging.system", "kafka"},
                           {"messaging.operation.name", Pattern(operation)},
                           {"messaging.destination.name", Pattern(topic)},
                           {"messaging.kafka.message.key", "{order}"},
                           {"user.id", "{user}"}}};
  };
  Step receiver = end_of_queue(SpanKind::kConsumer, "process").best_effort();
  receiver.service = consumer;
  receiver.steps = std::move(steps);
  Step sender = end_of_queue(SpanKind::kProducer, "send");
  sender.steps.push_back(std::move(receiver));
  return sender;
}

Step fetch(std::string_view method, std::string_view host, const Pattern& path, Duration work) {
  return {.kind = SpanKind::kClient,
          .name = std::string(method),
          .function = "sendRequest",
          .work = work,
          .fields = {{"http.request.method", Pattern(method)},
                     {"url.path", path},
                     {"url.full", fmt::format("https://{}{}", host, path)},
                     number("http.response.status_code", "200", "503"),
                     {"server.address", Pattern(host)},
                     number("server.port", "443")}};
}

Step sql(std::string_view table, std::string_view statement, Duration work) {
  const std::string_view operation = statement.substr(0, statement.find(' '));
  return {.kind = SpanKind::kClient,
          .name = fmt::format("{} {}", operation, table),
          .function = identifier(fmt::format("{} {}", to_lower(operation), table)),
          .work = work,
          .fields = {{"db.system.name", "postgresql"},
                     {"db.namespace", "shop"},
                     {"db.operation.name", Pattern(operation)},
                     {"db.collection.name", Pattern(table)},
                     {"db.query.text", Pattern(statement)},
                     number("db.response.returned_rows", "{count}", "0"),
                     {"server.address", "postgres.shop.svc"}}};
}

Step redis(std::string_view command, const Pattern& key) {
  return {.kind = SpanKind::kClient,
          .name = fmt::format("redis {}", command),
          .function = "sendCommand",
          .work = 600us,
          .fields = {{"db.system.name", "redis"},
                     {"db.operation.name", Pattern(command)},
                     {"db.query.text", fmt::format("{} {}", command, key)},
                     {"server.address", "redis.shop.svc"},
                     number("server.port", "6379")}};
}

Step compute(std::string_view name, Duration work, Steps steps) {
  return {.name = std::string(name),
          .function = identifier(name),
          .work = work,
          .fields = {{"code.function.name", identifier(name)},
                     {"user.id", "{user}"},
                     {"session.id", "{session}"},
                     number("shop.items", "{count}"),
                     number("thread.id", "{thread}")},
          .steps = std::move(steps)};
}

Step job(Service service, std::string_view name, Steps steps) {
  return {.service = service,
          .name = std::string(name),
          .function = identifier(name),
          .work = 12ms,
          .fields = {{"code.function.name", identifier(name)},
                     {"job.id", "{token}"},
                     {"job.retried", "false", ValueType::kBool},
                     number("shop.items", "{count}"),
                     number("thread.id", "{thread}")},
          .steps = std::move(steps)};
}

}  // namespace spanfold::demo
