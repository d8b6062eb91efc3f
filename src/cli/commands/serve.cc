#include <algorithm>

#include <fmt/core.h>

#include "app/server.h"
#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/store_flags.h"
#include "cli/process.h"

namespace spanfold::cli {
namespace {

constexpr size_t kShortestToken = 16;

struct StoreFlags {
  Command& command;
  const std::string& data = command.text("--data DIR", "The store's folder", "data");
  const std::optional<Duration>& retention = command.optional_duration(
      "--retention DURATION", "How long spans are kept [default: the store's own; 30d for a new one]");
  const std::optional<Duration>& error_retention = command.optional_duration(
      "--error-retention DURATION", "The same for errors [default: the store's own, or --retention]");
  const std::optional<Duration>& log_retention =
      command.optional_duration("--log-retention DURATION", "And for traces' logs");
  const bool& drop_older = command.flag("--drop-older", "Let a shorter --retention drop stored days");
  MemoryFlag memory{command};
  const Duration& query_timeout =
      command.duration("--query-timeout DURATION", "How long each statement of a query may run", "60s");
  ClusterFlags cluster{command};

  store::Options options() const {
    if (retention == Duration::zero()) throw WrongCall("--retention must be more than 0");
    if (error_retention == Duration::zero() || log_retention == Duration::zero())
      throw WrongCall("--error-retention and --log-retention must be more than 0");
    if (query_timeout <= Duration::zero()) throw WrongCall("--query-timeout must be more than 0");
    store::Options options;
    options.directory = data;
    options.retention = {retention, drop_older};
    if (error_retention) options.retention.own[store::RetentionClass::kErrors] = *error_retention;
    if (log_retention) options.retention.own[store::RetentionClass::kLogs] = *log_retention;
    memory.apply(options);
    options.limits.query_time = query_timeout;
    cluster.apply(options);
    return options;
  }
};

struct NetworkFlags {
  Command& command;
  const std::string& listen = command.text("--listen HOST:PORT", "OTLP/HTTP, the API and the pages", "127.0.0.1:4318");
  const std::string& grpc_listen = command.text("--grpc-listen HOST:PORT", "OTLP/gRPC, or `off`", "127.0.0.1:4317");
  const std::string& tls_cert = command.text("--tls-cert FILE", "A PEM certificate chain: both ports then use TLS");
  const std::string& tls_key = command.text("--tls-key FILE", "The certificate's PEM key");
  const std::string& public_url = command.text("--public-url URL", "Where people reach this server, for links to it");
  const Duration& client_timeout = command.duration("--client-timeout DURATION", "How long a client may stall", "30s");

  static net::Address address(std::string_view flag, const std::string& text) {
    if (const auto parsed = net::Address::parse(text)) return *parsed;
    throw WrongCall(fmt::format("{} is {}: give HOST:PORT, such as 127.0.0.1:4318", flag, excerpt(text)));
  }

  void apply(app::Options& options) const {
    if (tls_cert.empty() != tls_key.empty()) throw WrongCall("give --tls-cert and --tls-key together");
    if (client_timeout <= Duration::zero()) throw WrongCall("--client-timeout must be more than 0");
    options.listen = address("--listen", listen);
    if (grpc_listen != "off") options.grpc_listen = address("--grpc-listen", grpc_listen);
    if (!tls_cert.empty()) options.tls = {read_file(tls_cert), read_file(tls_key)};
    options.client_timeout = client_timeout;
    if (!public_url.empty() && !public_url.starts_with("http://") && !public_url.starts_with("https://"))
      throw WrongCall(
          fmt::format("--public-url is {}: give one such as https://spanfold.example", excerpt(public_url)));
    options.api.public_url = public_url.substr(0, public_url.find_last_not_of('/') + 1);
    options.api.has_tls = options.tls.has_value();
  }
};

struct AccessFlags {
  Command& command;
  const std::string& admin_token = command.text("--admin-token TOKEN", "Require tokens; this one may do everything");
  const std::string& metrics_token = command.text("--metrics-token TOKEN", "A token for /metrics alone");
  const std::string& proxy_secret =
      command.text("--proxy-secret SECRET", "Trust the sign-in of a proxy that sends this");
  const std::vector<std::string>& proxy_roles =
      command.texts("--proxy-role GROUP=TENANT:SCOPE", "What the people of a group may do");
  const bool& no_auth = command.flag("--no-auth", "Listen beyond loopback without tokens, open to all who reach it");
  const bool& no_tls =
      command.flag("--no-tls", "Take tokens in the clear beyond loopback, behind a proxy or a private network");
  const std::vector<std::string>& hosts = command.texts("--allow-host NAME", "A further Host to answer without tokens");
  const std::vector<std::string>& origins = command.texts("--cors-origin ORIGIN", "Pages that may send telemetry");
  const uint64_t& ingest_limit = command.size("--ingest-limit SIZE", "What each tenant may send a second");
  const uint64_t& browser_limit = command.size("--browser-limit SIZE", "The same, for its browser tokens", "1MiB");

  static std::string secret(std::string_view flag, const std::string& text) {
    const auto fits_a_header = [](char c) { return c > ' ' && c <= '~'; };
    if (text.empty() || (text.size() >= kShortestToken && std::ranges::all_of(text, fits_a_header))) return text;
    throw WrongCall(fmt::format("{} needs {} or more ASCII characters and no spaces: try `openssl rand -hex 20`", flag,
                                kShortestToken));
  }

  bool is_guarded() const { return !admin_token.empty() || !proxy_secret.empty(); }

  void check_exposure(const net::Address& address, bool has_tls) const {
    if (!is_guarded() && !no_auth) {
      throw WrongCall(fmt::format(
          "anyone who reaches {} could read and erase all data: set --admin-token, or add --no-auth", address.text()));
    }
    if (is_guarded() && !has_tls && !no_tls) {
      throw WrongCall(
          fmt::format("tokens would cross the network to {} in the clear: give --tls-cert and --tls-key, "
                      "or add --no-tls if a proxy or the network guards them",
                      address.text()));
    }
  }

  void apply(app::Options& options) const {
    if (no_auth && !admin_token.empty()) throw WrongCall("give --admin-token or --no-auth, not both");
    if (no_auth && !proxy_secret.empty()) throw WrongCall("give --proxy-secret or --no-auth, not both");
    if (proxy_secret.empty() != proxy_roles.empty()) throw WrongCall("give --proxy-secret and --proxy-role together");
    if (no_tls && options.tls) throw WrongCall("give --tls-cert or --no-tls, not both");
    if (!metrics_token.empty() && (admin_token.empty() || admin_token == metrics_token)) {
      throw WrongCall("--metrics-token needs an --admin-token, and one that differs from it");
    }
    options.tokens = {secret("--admin-token", admin_token), secret("--metrics-token", metrics_token),
                      secret("--proxy-secret", proxy_secret)};
    std::ranges::transform(proxy_roles, std::back_inserter(options.gate.roles), access::ProxyRole::parse);
    options.no_auth = no_auth;
    options.ingest_rate = ingest_limit;
    options.browser_rate = browser_limit;
    options.gate.origins.pages = origins;
    options.gate.origins.hosts = hosts;
    for (const net::Address& address : {options.listen, options.grpc_listen.value_or(options.listen)}) {
      if (!net::is_loopback(address.host)) check_exposure(address, options.tls.has_value());
    }
    if (no_auth && hosts.empty()) options.gate.origins.hosts = {"*"};
  }
};

struct AlertFlags {
  Command& command;
  const std::vector<std::string>& receivers =
      command.texts("--receiver NAME=KIND:URL", "Where alerts may go: a webhook, slack or alertmanager");
  const Duration& interval =
      command.duration("--alert-interval DURATION", "The time between evaluations of the rules", "30s");

  void apply(api::Settings& settings) const {
    if (interval < std::chrono::milliseconds(100)) throw WrongCall("--alert-interval must be at least 100ms");
    settings.alert_interval = interval;
    for (const std::string& setting : receivers) {
      const alerts::Receiver receiver(setting);
      if (!settings.receivers.emplace(receiver.name(), receiver).second)
        throw WrongCall(fmt::format("two receivers are named {}", receiver.name()));
    }
  }
};

int serve(const app::Options& options) {
  prepare_to_serve();
  app::Server server(options);
  server.start();
  const auto kept = [&](store::RetentionClass kind) {
    return store::describe_retention(server.services().store.retention(kind));
  };
  log::info("keeping spans for {}, errors for {} and logs for {}", kept(store::RetentionClass::kSpans),
            kept(store::RetentionClass::kErrors), kept(store::RetentionClass::kLogs));
  fmt::print("Open {0}\n  OTLP/HTTP  {0}/v1/traces\n  OTLP/gRPC  {1}\n", server.url(),
             options.grpc_listen ? server.grpc_address().text() : "off");
  std::fflush(stdout);

  wait_for_stop_signal();
  log::info("stopping");
  return kDone;
}

}  // namespace

void add_serve_command(Command& program) {
  Command& command = program.add("serve", "Take in telemetry, and serve the API and the pages",
                                 "spanfold serve --demo\nspanfold serve --data /var/lib/spanfold --retention 14d");
  const StoreFlags store{command};
  const NetworkFlags network{command};
  const AccessFlags access{command};
  const AlertFlags alerts{command};
  const uint64_t& max_disk =
      command.size("--max-disk SIZE", "Past this, logs, misdated rows and then the oldest days are dropped");
  const std::string& logs =
      command.text("--logs traced|errors", "Which logs to store: all that name a trace, or only errors", "traced");
  const bool& no_scrub = command.flag("--no-scrub", "Store the passwords and tokens that Sentry's SDKs send");
  const bool& no_backfill = command.flag("--no-backfill", "Leave missing rollups to `spanfold backfill`");
  const bool& demo =
      command.flag("--demo", "Fill a new store with a day of a generated shop's traffic, and a live trickle");
  command.allow_config_file();
  command.action([store, network, access, alerts, &max_disk, &logs, &no_scrub, &no_backfill, &demo] {
    if (logs != "traced" && logs != "errors") throw WrongCall("--logs must be traced or errors, not " + excerpt(logs));
    app::Options options{.store = store.options(),
                         .jobs = {.backfill = !no_backfill},
                         .demo = demo,
                         .api = {.keeps_all_logs = logs == "traced", .scrubs = !no_scrub}};
    options.api.max_disk = max_disk;
    network.apply(options);
    access.apply(options);
    alerts.apply(options.api);
    return serve(options);
  });
}

}  // namespace spanfold::cli
