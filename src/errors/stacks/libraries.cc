#include "errors/stacks/libraries.h"

#include <utility>

#include <re2/re2.h>

namespace spanfold::errors {

bool is_library(const Frame& frame) {
  static const RE2 kScript(
      R"(^(node:|internal/|ext:|bun:|native$|<anonymous>$|\[native code\]$|index \d+$|eval at |[a-z-]+-extension:|webkit-masked-url:)|)"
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
  static const RE2 kPhp(
      R"(^(Illuminate|Laravel|Livewire|Symfony|Doctrine|GuzzleHttp|Psr|Http|Monolog|Twig|Slim|Laminas|Zend|[Yy]ii|Cake|)"
      R"(CodeIgniter|Drupal[.\\](Core|Component)|Magento|Shopware|Predis|Aws|Google|Stripe|Elastic|PhpAmqpLib|League|Spatie|)"
      R"(Carbon|Ramsey|Composer|PHPUnit|React|Amp|Swoole|Hyperf|Spiral|ApiPlatform|MongoDB|Grpc|Sentry|OpenTelemetry|)"
      R"(PDO|PDOStatement|mysqli|Redis|SoapClient|Closure|Reflection\w+)([.\\]|->|::))");
  static const RE2 kBeamFunction(
      R"(^(:?(erlang|lists|maps|ets|timer|proc_lib|gen|gen_\w+|supervisor|erl_eval|shell|(cowboy|ranch|otel|telemetry)\w*)|)"
      R"(Kernel|Enum|Enumerable|Map|List|Keyword|String|Stream|Access|Task|Agent|GenServer|Process|File|Phoenix|Plug|Ecto|)"
      R"(Bandit|ThousandIsland|DBConnection|Postgrex|Jason|Oban|Absinthe|Finch|Req|Tesla|Opentelemetry\w*|OpenTelemetry)[.:,])");
  static const RE2 kBeamFile(R"((^|/)(deps|_build/\w+/lib)/)");
  static const RE2 kRustFunction(
      R"(^<?&?(std|core|alloc|backtrace|anyhow|eyre|tokio|futures\w*|hyper\w*|axum\w*|actix\w*|tower\w*|tonic|tracing\w*|)"
      R"(sentry\w*|opentelemetry\w*)::|^(_|rust_begin_unwind$|main$|start_thread$|clone3?$|<unknown>$|<[A-Z] as ))");
  static const RE2 kRustFile(R"(^/rustc/|[/\\]\.?(cargo[/\\](registry|git)|rustup)[/\\])");
  static const RE2 kSystemBinary(
      R"((?i)^(/usr)?/lib(32|64|exec)?/([\w-]+-linux-\w+/|system/|swift/|dyld$|[^/]+$)|^/(System|apex|system|vendor)/|)"
      R"(/RuntimeRoot/|^\w:\\Windows\\|^(linux-vdso|ld-|libc\b|libpthread|libstdc|libgcc|libsystem_|libobjc|libdispatch|)"
      R"(libdyld|libart\.|libswift|(Core)?Foundation$|UIKit|AppKit$|(ntdll|kernel32|kernelbase|ucrtbase|vcruntime\d+)\b))");
  static const RE2 kSystemFunction(
      R"(^(abort|raise|gsignal|pthread_kill|start_thread|clone3?|mem(cpy|move|set|cmp)|str(len|cpy|cmp)|malloc|free)$|^__)");

  switch (frame.language) {
    case Language::kJavaScript:
      return RE2::PartialMatch(frame.file, kScript);
    case Language::kPython:
      return RE2::PartialMatch(frame.file, kPython);
    case Language::kRuby:
      return RE2::PartialMatch(frame.file, kRuby);
    case Language::kJava:
      return RE2::PartialMatch(frame.function, frame.file.ends_with(".php") ? kPhp : kJava);
    case Language::kDotNet:
      return RE2::PartialMatch(frame.function, kDotNet);
    case Language::kGo:
      return RE2::PartialMatch(frame.file, kGoFile) || RE2::PartialMatch(frame.function, kGoFunction);
    case Language::kPhp:  // Its file is the caller's, so a framework's call of a controller has both.
      if (frame.file.empty()) return RE2::PartialMatch(frame.function, kPhp);
      return frame.file.contains("/vendor/") && !frame.function.starts_with("App\\");
    case Language::kBeam:
      return RE2::PartialMatch(frame.function, kBeamFunction) || RE2::PartialMatch(frame.file, kBeamFile);
    case Language::kRust:
      return RE2::PartialMatch(frame.function, kRustFunction) || RE2::PartialMatch(frame.file, kRustFile);
    case Language::kNative:
      return RE2::PartialMatch(frame.file, kSystemBinary) || RE2::PartialMatch(frame.function, kSystemFunction);
  }
  std::unreachable();
}

}  // namespace spanfold::errors
