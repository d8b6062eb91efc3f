#include "engine/remote/layout.h"

#include <map>
#include <optional>
#include <utility>

#include <re2/re2.h>

#include "base/text.h"
#include "engine/rows.h"

namespace spanfold::engine {
namespace {

// That of the embedded engine, which the schema and the queries are written for.
constexpr std::pair kOldestVersion(26, 7);

// Without Spanfold's settings, which an old server would refuse before it could tell its version.
std::string ask(Endpoint& endpoint, std::string_view sql, Settings parameters = {}) {
  return endpoint.fetch({.parameters = std::move(parameters), .body = sql, .timeout = std::chrono::seconds(60)}).bytes;
}

void check_version(Endpoint& endpoint) {
  const std::string version(trim(ask(endpoint, "SELECT version()")));
  std::pair<int, int> release;
  if (!RE2::FullMatch(version, R"((\d+)\.(\d+)\.\S+)", &release.first, &release.second)) {
    fail(Fault::kInvalid, "{} tells no ClickHouse version: is it ClickHouse's HTTP port?", endpoint.origin());
  }
  if (release < kOldestVersion) {
    fail(Fault::kInvalid, "{} runs ClickHouse {}, and Spanfold needs {}.{} or later", endpoint.origin(), version,
         kOldestVersion.first, kOldestVersion.second);
  }
}

struct Member {
  std::string host;
  Place place;
  bool is_local;
};

std::vector<Member> members_seen_by(Endpoint& endpoint, const std::string& cluster) {
  const std::string reply = ask(endpoint, R"(
      SELECT concat(host_name, ':', port), shard_num, replica_num, max(shard_num) OVER (),
             max(replica_num) OVER (PARTITION BY shard_num), shard_weight, is_local, internal_replication
      FROM system.clusters WHERE cluster = {cluster:String}
      FORMAT RowBinaryWithNamesAndTypes)",
                                {{"param_cluster", cluster}});
  std::vector<Member> members;
  RowReader().each(reply, [&](const std::string& host, uint32_t shard, uint32_t replica, uint32_t shards,
                              uint32_t replicas, uint32_t weight, bool is_local, bool replicates_itself) {
    if (replicas > 1 && !replicates_itself) {
      fail(Fault::kInvalid, "shard {} of cluster {} has replicas, so set its internal_replication to true", shard,
           excerpt(cluster));
    }
    members.push_back({host, {shard, replica, shards, replicas, weight}, is_local});
  });
  if (members.empty()) {
    fail(Fault::kInvalid, "{} has no cluster {} in its remote_servers", endpoint.origin(), excerpt(cluster));
  }
  return members;
}

}  // namespace

std::vector<Place> discover_places(std::span<Endpoint* const> endpoints, const std::string& cluster) {
  for (Endpoint* endpoint : endpoints) check_version(*endpoint);
  if (cluster.empty()) {
    if (endpoints.size() > 1) fail(Fault::kInvalid, "--clickhouse has several addresses: name their --cluster too");
    return {Place()};
  }

  std::vector<Place> places;
  std::vector<Member> members;
  std::map<std::pair<uint32_t, uint32_t>, std::string> origins;  // By shard and replica.
  for (Endpoint* endpoint : endpoints) {
    members = members_seen_by(*endpoint, cluster);
    if (std::ranges::count_if(members, &Member::is_local) != 1) {
      fail(Fault::kInvalid, "{} must find itself once in cluster {}: see is_local in its system.clusters",
           endpoint->origin(), excerpt(cluster));
    }
    const Place& place = places.emplace_back(std::ranges::find_if(members, &Member::is_local)->place);
    const auto [known, is_new] = origins.try_emplace({place.shard, place.replica}, endpoint->origin());
    if (!is_new) fail(Fault::kInvalid, "{} and {} are the same node", known->second, endpoint->origin());
  }
  for (const auto& [host, place, is_local] : members) {
    if (place.replicas != places.front().replicas) {
      fail(Fault::kInvalid, "the shards of cluster {} must each have the same number of replicas", excerpt(cluster));
    }
    if (origins.contains({place.shard, place.replica})) continue;
    fail(Fault::kInvalid, "--clickhouse lacks the HTTP address of {} (shard {}): list every node, with commas between",
         host, place.shard);
  }
  return places;
}

void claim_database(Endpoint& endpoint, const std::string& database, const std::string& layout) {
  const Settings name{{"param_name", database}};
  const std::string mark = "Spanfold: ";
  ask(endpoint, fmt::format("CREATE DATABASE IF NOT EXISTS `{}` COMMENT {}", database, sql_literal(mark + layout)));
  const std::string comment(
      trim(ask(endpoint, "SELECT comment FROM system.databases WHERE name = {name:String}", name)));
  if (!comment.starts_with(mark)) {
    ask(endpoint, fmt::format("ALTER DATABASE `{}` MODIFY COMMENT {}", database, sql_literal(mark + layout)));
  } else if (comment != mark + layout) {
    fail(Fault::kInvalid, "database {} at {} was made as {}, and would now be {}: restore that, or name a new database",
         database, endpoint.origin(), comment.substr(mark.size()), layout);
  }
}

}  // namespace spanfold::engine
