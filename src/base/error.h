#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace spanfold {

// What went wrong, in the terms that decide a caller's next step. Each maps to one HTTP and one gRPC status.
enum class Fault {
  kInvalid,       // The request is wrong, and repeating it won't help.
  kUnauthorized,  // No valid credentials.
  kForbidden,     // Credentials that don't cover this.
  kNotFound,
  kUnsupported,  // A media type or an encoding that isn't read.
  kTooLarge,     // The input is past a stated limit.
  kTooCostly,    // The query ran into its limit of time or memory.
  kOverloaded,   // Try again shortly.
  kUnavailable,  // The store can't do this now; try again later.
  kCancelled,    // The caller left.
  kInternal,
};

// The error policy: whatever ends a request or a command is thrown as an Error, and caught once, at the edge.
// What only concerns one item of many, such as a bad span, is a return value and a counter.
// The message is shown to the user, so it names the cause and the fix.
class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}

  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

// A command that won't be carried out as it was given, and has changed nothing. The program exits with 2 for it.
class WrongCall : public Error {
 public:
  explicit WrongCall(const std::string& message) : Error(Fault::kInvalid, message) {}
};

template <typename... Args>
[[noreturn]] void fail(Fault fault, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fault, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace spanfold
