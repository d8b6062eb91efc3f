#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/time.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace spanfold::cli {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;
inline constexpr int kWrongCall = 2;  // For a WrongCall, and for arguments that can't be parsed.

// Declares a command. Each declaration returns a reference that holds the value by the time the action runs:
//
//   Command& command = program.add("greet", "Say hello", "spanfold greet --loud Ada");
//   const std::string& name = command.argument("NAME", "Whom to greet");
//   const bool& loud = command.flag("--loud", "Shout");
//   command.action([&] { ...; return kDone; });
//
// `--max-disk` may also come from SPANFOLD_MAX_DISK, and likewise every flag.
class Command {
 public:
  // The program itself.
  Command(const std::string& description, const std::string& example);
  ~Command();

  // `example` is one or more lines for --help.
  Command& add(const std::string& name, const std::string& description, const std::string& example);

  // `usage` is a flag and a word for its value: `--data DIR`. An empty `fallback` means that there is no default.
  const std::string& text(const std::string& usage, const std::string& help, const std::string& fallback = "");
  // A text that is refused when given twice, where `text` takes the last.
  const std::string& once(const std::string& usage, const std::string& help);
  const std::string& required(const std::string& usage, const std::string& help);
  // Without a `fallback` it is required.
  const std::string& choice(const std::string& usage, const std::string& help, const std::vector<std::string>& choices,
                            const std::string& fallback = "");
  // These three are 0 when absent.
  const uint64_t& number(const std::string& usage, const std::string& help, const std::string& fallback = "");
  const uint64_t& size(const std::string& usage, const std::string& help, const std::string& fallback = "");
  const Duration& duration(const std::string& usage, const std::string& help, const std::string& fallback = "");
  const std::optional<Duration>& optional_duration(const std::string& usage, const std::string& help);
  // Repeatable. Commas also separate values.
  const std::vector<std::string>& texts(const std::string& usage, const std::string& help);
  const bool& flag(const std::string& name, const std::string& help);

  const std::string& argument(const std::string& name, const std::string& help);
  const std::vector<std::string>& arguments(const std::string& name, const std::string& help, bool needs_one = true);

  // Adds `--config FILE`: YAML whose keys are this command's flags. The command line and the environment win over it.
  void allow_config_file();

  // Returns the exit code.
  void action(std::function<int()> run) { action_ = std::move(run); }

  // Parses the command line, runs the chosen action, reports its failure, and returns the exit code.
  int run(int argc, char** argv);

 private:
  explicit Command(CLI::App* app);

  template <typename Value>
  Value& keep();
  template <typename Value>
  const Value& parsed(const std::string& usage, const std::string& help, const std::string& fallback,
                      std::optional<Value> (*parse)(std::string_view), const std::string& expected);
  CLI::Option* describe(CLI::Option* option, const std::string& usage);
  void read_config_file();
  int run_chosen();

  std::unique_ptr<CLI::App> program_;
  CLI::App* app_;
  std::vector<std::unique_ptr<Command>> children_;
  std::vector<std::shared_ptr<void>> values_;
  const std::string* config_file_ = nullptr;
  std::function<int()> action_;
};

}  // namespace spanfold::cli
