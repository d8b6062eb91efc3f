#include <csignal>
#include <cstdlib>

#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include "app/server.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/files/importer.h"
#include "cli/files/scratch_folder.h"
#include "cli/process.h"

namespace spanfold::cli {
namespace {

// While it lasts, a signal ends the process at once. Threads and programs started meanwhile inherit that.
class Interruptible {
 public:
  Interruptible() {
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, &before_);
  }
  ~Interruptible() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;

 private:
  sigset_t before_{};
};

// The link is printed too, so a failure here is no loss.
void show_in_browser(std::string link) {
  const bool has_screen = std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr;
  if (!has_screen || isatty(STDOUT_FILENO) == 0) return;
  const Interruptible unblocked;
  std::string program = "xdg-open";
  const std::array<char*, 3> arguments{program.data(), link.data(), nullptr};
  posix_spawnp(nullptr, program.c_str(), nullptr, nullptr, arguments.data(), environ);
}

int run_open(const std::vector<std::string>& paths, const net::Address& address, bool with_browser) {
  const ScratchFolder folder;
  prepare_to_serve();
  app::Options options{.listen = address};
  options.store.directory = folder.path() / "store";
  app::Server server(options);
  server.start();

  client::Client client({.url = server.url()});
  const auto [summary, failures] = [&] {
    const Interruptible unblocked;
    return import_files(paths, client, [&]() -> engine::Engine& { return server.services().store.engine(); });
  }();
  print_summary(summary);
  if (!summary.window) fail(Fault::kInvalid, "there is nothing to show");

  const TraceId only_trace = summary.trace_id.value_or(TraceId());
  const std::string link =
      only_trace ? client.link("/trace/" + only_trace.hex()) : window_link(client, *summary.window);
  fmt::print("Open {}\nPress Ctrl-C to stop. Nothing is kept.\n", link);
  std::fflush(stdout);
  if (with_browser) show_in_browser(link);
  wait_for_stop_signal();
  return failures.empty() ? kDone : kFailed;
}

}  // namespace

void add_open_command(Command& program) {
  Command& command =
      program.add("open", "Look at trace files in the browser, with no set-up", "spanfold open trace.json");
  const auto& paths = command.arguments("FILE", "OTLP, Jaeger, Zipkin or Parquet; `-` is standard input");
  const std::string& listen = command.text("--listen HOST:PORT", "On loopback; port 0 takes a free one", "127.0.0.1:0");
  const bool& no_browser = command.flag("--no-browser", "Only print the link");
  command.action([&] {
    const auto address = net::Address::parse(listen);
    if (!address || !net::is_loopback(address->host)) {
      throw WrongCall(fmt::format("--listen is {}: give a loopback address, such as 127.0.0.1:8080", excerpt(listen)));
    }
    return run_open(paths, *address, !no_browser);
  });
}

}  // namespace spanfold::cli
