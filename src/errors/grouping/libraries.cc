#include "errors/grouping/libraries.h"

#include <re2/re2.h>

namespace spanfold::errors {

bool is_library(const Frame& frame) {
  static const RE2 kScript(
      R"(^(node:|internal/|ext:|bun:|native$|<anonymous>$|\[native code\]$|index \d+$|eval at |[a-z-]+-extension:)|)"
      R"(node_modules|webpack/(runtime|bootstrap)|/(chunk-)?(vendors?|polyfills?|framework|runtime)[.~/-]|)"
      R"(/(jquery|react|react-dom|vue|zone|angular)[.@-][^/]*$|sentry-cdn\.com/|//(unpkg\.com|cdn\.jsdelivr\.net)/)");
  static const RE2 kPython(R"((site|dist)-packages[/\\]|[/\\]lib(64)?[/\\]python\d|Python\d+\\[Ll]ib\\|^<frozen )");
  static const RE2 kRuby(R"(/gems/|/lib/ruby/|^<internal:)");
  static const RE2 kJava(
      R"(^(java|javax|jakarta|jdk|sun|com\.sun|kotlin|kotlinx|scala|groovy|android|androidx|com\.android|dalvik|akka|)"
      R"(reactor|okhttp3|okio|retrofit2|feign|redis|oracle|software\.amazon|ch\.qos|)"
      R"(org\.(apache|springframework|hibernate|eclipse|jboss|glassfish|postgresql|junit|slf4j|jooq|codehaus)|)"
      R"(io\.(netty|grpc|opentelemetry|sentry|micronaut|quarkus|vertx|undertow|reactivex|lettuce|ktor)|)"
      R"(com\.(google|fasterxml|zaxxer|mysql|mongodb|amazonaws))\.|\$\$|\$Proxy\d)");
  static const RE2 kDotNet(
      R"(^(System|Microsoft|Npgsql|Newtonsoft|Grpc|Polly|Dapper|StackExchange|MySqlConnector|MongoDB|Azure|Amazon|)"
      R"(MediatR|Serilog|Sentry|OpenTelemetry)\.)");
  static const RE2 kGoFile(R"(/pkg/mod/|/vendor/|@v\d|^/usr/(local|lib)/go[^/]*/src/)");
  static const RE2 kGoFunction(
      R"(^(runtime|net|reflect|sync|testing|database|encoding|context|os|io|fmt|log|errors|strconv|time|crypto|)"
      R"(go\.opentelemetry\.io|google\.golang\.org|golang\.org)[./])");

  switch (frame.language) {
    case Language::kJavaScript:
      return RE2::PartialMatch(frame.file, kScript);
    case Language::kPython:
      return RE2::PartialMatch(frame.file, kPython);
    case Language::kRuby:
      return RE2::PartialMatch(frame.file, kRuby);
    case Language::kJava:
      return RE2::PartialMatch(frame.function, kJava);
    case Language::kDotNet:
      return RE2::PartialMatch(frame.function, kDotNet);
    case Language::kGo:
      return RE2::PartialMatch(frame.file, kGoFile) || RE2::PartialMatch(frame.function, kGoFunction);
    case Language::kOther:
      break;
  }
  return frame.file.contains("/vendor/");
}

}  // namespace spanfold::errors
