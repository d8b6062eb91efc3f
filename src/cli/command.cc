#include "cli/command.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include "base/size.h"
#include "base/text.h"
#include "cli/config_file.h"
#include "cli/process.h"

namespace spanfold::cli {
namespace {

constexpr const char* kDurationForm = "a number with a unit, such as 90s, 12h or 30d";

std::string example_footer(const std::string& example) {
  std::string footer = "Example:";
  for (const std::string_view line : split(example, '\n')) footer += fmt::format("\n  {}", line);
  return footer;
}

std::string flag_of(const std::string& usage) { return usage.substr(0, usage.find(' ')); }

std::string environment_twin(const CLI::Option& option) {
  std::string name = "SPANFOLD_";
  for (const char c : option.get_single_name()) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

// Shows a flag as `--data DIR`, and leaves the rest to its description.
class PlainFormatter final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_option_text().empty() ? "" : " " + option->get_option_text();
  }
};

std::string with_default(const std::string& help, const std::string& fallback) {
  return fallback.empty() ? help : fmt::format("{} [default: {}]", help, fallback);
}

// A message may quote what a user or a server sent.
void print_failure(std::string_view message) {
  std::fflush(stdout);
  std::string_view prefix = "spanfold: ";
  for (const std::string_view line : split(message, '\n')) {
    fmt::print(stderr, "{}{}\n", std::exchange(prefix, ""), printable(line));
  }
}

}  // namespace

Command::Command(const std::string& description, const std::string& example)
    : program_(std::make_unique<CLI::App>(description, "spanfold")), app_(program_.get()) {
  app_->formatter(std::make_shared<PlainFormatter>());
  app_->get_formatter()->label("SUBCOMMAND", "COMMAND");
  app_->group("Commands")->require_subcommand(0, 1);
  app_->set_version_flag("--version", "spanfold " SPANFOLD_VERSION, "Print the version and exit");
  app_->footer(example_footer(example) + "\n\nEvery flag has a twin in the environment: SPANFOLD_URL for --url.");
}

Command::Command(CLI::App* app) : app_(app) {}
Command::~Command() = default;

Command& Command::add(const std::string& name, const std::string& description, const std::string& example) {
  CLI::App* app = app_->add_subcommand(name, description)->footer(example_footer(example));
  return *children_.emplace_back(new Command(app));
}

template <typename Value>
Value& Command::keep() {
  return *static_cast<Value*>(values_.emplace_back(std::make_shared<Value>()).get());
}

CLI::Option* Command::describe(CLI::Option* option, const std::string& usage) {
  const size_t space = usage.find(' ');
  if (space != std::string::npos) option->option_text(usage.substr(space + 1));
  return option->envname(environment_twin(*option));
}

template <typename Value>
const Value& Command::parsed(const std::string& usage, const std::string& help, const std::string& fallback,
                             std::optional<Value> (*parse)(std::string_view), const std::string& expected) {
  Value& value = keep<Value>();
  if (!fallback.empty()) value = parse(fallback).value();
  const auto store = [&value, parse, flag = flag_of(usage), expected](const std::string& text) {
    const auto result = parse(text);
    if (!result) throw WrongCall(fmt::format("{} is {}: give {}", flag, excerpt(text), expected));
    value = *result;
  };
  describe(app_->add_option_function<std::string>(flag_of(usage), store, with_default(help, fallback)), usage)
      ->take_last();
  return value;
}

const std::string& Command::text(const std::string& usage, const std::string& help, const std::string& fallback) {
  std::string& value = keep<std::string>() = fallback;
  describe(app_->add_option(flag_of(usage), value, with_default(help, fallback)), usage)->take_last();
  return value;
}

const std::string& Command::once(const std::string& usage, const std::string& help) {
  std::string& value = keep<std::string>();
  describe(app_->add_option(flag_of(usage), value, help), usage);
  return value;
}

const std::string& Command::required(const std::string& usage, const std::string& help) {
  std::string& value = keep<std::string>();
  describe(app_->add_option(flag_of(usage), value, help + " [required]"), usage)->required();
  return value;
}

const std::string& Command::choice(const std::string& usage, const std::string& help,
                                   const std::vector<std::string>& choices, const std::string& fallback) {
  std::string& value = keep<std::string>() = fallback;
  describe(app_->add_option(flag_of(usage), value, with_default(help, fallback)), usage)
      ->check(CLI::IsMember(choices))
      ->required(fallback.empty());
  return value;
}

const uint64_t& Command::number(const std::string& usage, const std::string& help, const std::string& fallback) {
  return parsed(usage, help, fallback, parse_number<uint64_t>, "a whole number");
}

const uint64_t& Command::size(const std::string& usage, const std::string& help, const std::string& fallback) {
  return parsed(usage, help, fallback, parse_size, "a size such as 512MiB or 20GB");
}

const Duration& Command::duration(const std::string& usage, const std::string& help, const std::string& fallback) {
  return parsed(usage, help, fallback, parse_duration, kDurationForm);
}

const std::optional<Duration>& Command::optional_duration(const std::string& usage, const std::string& help) {
  const auto parse = +[](std::string_view text) {
    return parse_duration(text).transform([](Duration duration) { return std::optional(duration); });
  };
  return parsed(usage, help, "", parse, kDurationForm);
}

const std::vector<std::string>& Command::texts(const std::string& usage, const std::string& help) {
  auto& values = keep<std::vector<std::string>>();
  describe(app_->add_option(flag_of(usage), values, help), usage)->delimiter(',')->allow_extra_args(false);
  return values;
}

const bool& Command::flag(const std::string& name, const std::string& help) {
  bool& value = keep<bool>();
  describe(app_->add_flag(name, value, help), name);
  return value;
}

const std::string& Command::argument(const std::string& name, const std::string& help) {
  std::string& value = keep<std::string>();
  app_->add_option(name, value, help)->required();
  return value;
}

const std::vector<std::string>& Command::arguments(const std::string& name, const std::string& help, bool needs_one) {
  auto& values = keep<std::vector<std::string>>();
  app_->add_option(name, values, help)->required(needs_one);
  return values;
}

void Command::allow_config_file() {
  config_file_ = &text("--config FILE", "YAML with any of these flags as keys, such as `retention: 14d`");
}

void Command::read_config_file() {
  if (!config_file_ || config_file_->empty()) return;
  for (const auto& [key, values] : read_settings(*config_file_)) {
    CLI::Option* option = app_->get_option_no_throw("--" + key);
    if (!option || key == "config" || key == "help") {
      throw WrongCall(fmt::format("{}: {} is not a flag of this command", *config_file_, excerpt(key)));
    }
    if (option->count() == 0 && !values.empty()) option->add_result(values)->run_callback();
  }
}

int Command::run_chosen() {
  for (const auto& child : children_) {
    if (child->app_->parsed()) return child->run_chosen();
  }
  if (!action_) {
    fmt::print(stderr, "{}", app_->help(app_->get_parent() ? "spanfold" : ""));
    return kWrongCall;
  }
  read_config_file();
  return action_();
}

int Command::run(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
    hide_secrets({argv, argv + argc});
    const int code = run_chosen();
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "can't write the output");
    return code;
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    print_failure(fmt::format("{}\nAdd --help to see how to call it.", error.what()));
    return kWrongCall;
  } catch (const WrongCall& error) {
    print_failure(error.what());
    return kWrongCall;
  } catch (const std::exception& error) {
    print_failure(error.what());
    return kFailed;
  }
}

}  // namespace spanfold::cli
