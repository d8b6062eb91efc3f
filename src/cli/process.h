#pragma once

// What a command that serves needs of its process.
namespace spanfold::cli {

// Call it before any thread starts. From then on SIGINT and SIGTERM are kept for `wait_for_stop_signal`.
void prepare_to_serve();
// After it returns, a second signal ends the process at once.
void wait_for_stop_signal();

}  // namespace spanfold::cli
