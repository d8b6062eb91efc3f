#include "demo/fleet.h"

#include <array>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "demo/mark.h"
#include "demo/random.h"

namespace spanfold::demo {
namespace {

struct ServiceInfo {
  std::string_view name;
  std::string_view team;
  Runtime runtime;
  size_t pods;  // The last is in staging. Of three or more in production, the last is a canary.
  std::string_view version;
  std::string_view next_version;
};

constexpr std::array<ServiceInfo, kServices> kServiceInfos{{
    {"frontend", "storefront", Runtime::kNode, 7, "5.12.0", "5.13.0"},
    {"catalog", "storefront", Runtime::kJava, 5, "3.8.2", "3.9.0"},
    {"search", "storefront", Runtime::kPython, 4, "1.21.0", "1.21.1"},
    {"recommendation", "storefront", Runtime::kPython, 4, "0.9.4", "0.10.0"},
    {"cart", "orders", Runtime::kNode, 4, "2.2.1", "2.3.0"},
    {"checkout", "orders", Runtime::kJava, 4, "4.1.0", "4.1.1"},
    {"payment", "orders", Runtime::kJava, 4, "2.6.3", "2.7.0"},
    {"inventory", "logistics", Runtime::kJava, 4, "1.14.0", "1.15.0"},
    {"shipping", "logistics", Runtime::kNode, 2, "1.3.5", "1.4.0"},
    {"email", "logistics", Runtime::kPython, 2, "1.0.8", "1.1.0"},
}};

constexpr std::array<std::string_view, 3> kLanguages{"nodejs", "java", "python"};
constexpr std::array<std::string_view, 3> kZones{"eu-west-1a", "eu-west-1b", "eu-west-1c"};

const ServiceInfo& info_of(Service service) { return kServiceInfos[std::to_underlying(service)]; }

// Its class path makes it a few kilobytes long, as real ones are.
std::string java_command_line(std::string_view service) {
  std::string line = "/usr/bin/java -Xmx2g -javaagent:/otel/agent.jar -cp /app/classes";
  for (int library = 1; library <= 70; ++library)
    line += fmt::format(":/app/libs/shop-common{}-2.{}.0.jar", library, library % 9);
  return fmt::format("{} example.shop.{}.Main", line, service);
}

class Fleet {
 public:
  Fleet() {
    for (size_t service = 0; service < kServices; ++service) {
      first_pods_[service] = pods_.size();
      for (size_t replica = 0; replica < kServiceInfos[service].pods; ++replica) {
        add_pod(static_cast<Service>(service), replica);
      }
    }
  }

  std::span<const Pod> all() const { return pods_; }
  std::span<const Pod> of(Service service) const {
    return all().subspan(first_pods_[std::to_underlying(service)], info_of(service).pods);
  }

 private:
  void add_pod(Service service, size_t replica) {
    const ServiceInfo& info = info_of(service);
    const bool staging = replica == info.pods - 1;
    const bool next_version = staging || (replica >= 2 && replica == info.pods - 2);
    const uint64_t node = random_.below(12);
    const auto text = [&](std::string_view value) { return Value::of_string(arena_.copy(value)); };
    std::vector<Attribute> resource{{
        {"service.name", text(info.name)},
        {"service.namespace", text(info.team)},
        {"service.version", text(next_version ? info.next_version : info.version)},
        {"deployment.environment.name", text(staging ? "staging" : "production")},
        {"k8s.node.name", text(fmt::format("node-{:02}", node))},
        {"cloud.availability_zone", text(kZones[node % kZones.size()])},
        {"process.pid", Value::of_int(static_cast<int64_t>(7 + random_.below(90)), arena_)},
        {"telemetry.sdk.name", text("opentelemetry")},
        {"telemetry.sdk.language", text(kLanguages[std::to_underlying(info.runtime)])},
        kDemoMark,
    }};
    if (info.runtime == Runtime::kJava)
      resource.push_back({"process.command_line", text(java_command_line(info.name))});
    const Origin origin{.resource = arena_.copy(Attributes(resource)), .scope = {"shop.telemetry", "1.4.0"}};
    pods_.push_back({pods_.size(), service, next_version, origin});
  }

  Arena arena_;
  Random random_{0};
  std::vector<Pod> pods_;
  std::array<size_t, kServices> first_pods_{};
};

const Fleet& fleet() {
  static const Fleet kFleet;
  return kFleet;
}

}  // namespace

std::string_view name_of(Service service) { return info_of(service).name; }
Runtime runtime_of(Service service) { return info_of(service).runtime; }

int64_t Pod::generation_at(Timestamp time) const {
  constexpr Duration kLifetime = std::chrono::hours(12);
  return (time.time_since_epoch() + kLifetime * static_cast<int64_t>(index) / static_cast<int64_t>(kPods)) / kLifetime;
}

Origin Pod::origin_in(int64_t generation, Arena& arena) const {
  const uint64_t suffix = Random(static_cast<uint64_t>(generation) * kPods + index).next() >> 24;
  std::vector resource(origin.resource.begin(), origin.resource.end());
  resource.push_back(
      {"k8s.pod.name", Value::of_string(arena.copy(fmt::format("{}-{:010x}", name_of(service), suffix)))});
  return {arena.copy(Attributes(resource)), origin.scope};
}

std::span<const Pod> all_pods() { return fleet().all(); }

std::span<const Pod> pods_of(Service service, bool staging) {
  const auto pods = fleet().of(service);
  return staging ? pods.last(1) : pods.first(pods.size() - 1);
}

}  // namespace spanfold::demo
