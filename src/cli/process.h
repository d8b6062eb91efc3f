#pragma once

// What a command that serves needs of its process.
#include <span>

namespace spanfold::cli {

// Overwrites each token and password among the program's arguments, which the process list shows to all.
void hide_secrets(std::span<char* const> arguments);

// Call it before any thread starts. From then on SIGINT and SIGTERM are kept for `wait_for_stop_signal`.
void prepare_to_serve();
// After it returns, a second signal ends the process at once.
void wait_for_stop_signal();

}  // namespace spanfold::cli
