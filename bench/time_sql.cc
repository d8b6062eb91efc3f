// Runs statements in a stopped server's engine, for layouts that Spanfold doesn't have. It takes a plan as JSON, and
// prints the milliseconds that each statement took.

#include <fmt/core.h>

#include "base/json.h"
#include "engine/embedded/embedded.h"

int main(int argc, char** argv) {
  using namespace spanfold;
  try {
    const json::value plan = parse_json(argc == 2 ? argv[1] : "");
    const auto engine = engine::open_embedded(plan.at("directory").as_string().c_str(), {.memory = 16 * kGiB});
    json::array times;
    for (const json::value& sql : plan.at("statements").as_array()) {
      const auto began = std::chrono::steady_clock::now();
      engine->run({.sql = std::string(sql.as_string())});
      times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
    }
    fmt::print("{}\n", to_text(times));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
