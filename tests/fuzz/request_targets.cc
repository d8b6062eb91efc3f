// The readers of a request's other parts: HTTP itself, parameters and filters, and activity's files.

#include "activity/files/insights_file.h"
#include "activity/files/upload.h"
#include "activity/reported/delivery.h"
#include "alerts/rules_file.h"
#include "base/ids.h"
#include "base/size.h"
#include "base/text.h"
#include "fuzz/target.h"
#include "net/http/parser.h"
#include "net/paging.h"
#include "query/render.h"
#include "query/traceql/lowering.h"
#include "query/traceql/parser.h"
#include "traces/span_query.h"

namespace spanfold::fuzz {
namespace {

// A few bytes at a time, as a socket may give them.
void read_http(std::string_view input) {
  net::Request request;
  net::HttpParser parser(request);
  std::string arrived;
  for (size_t offset = 0; offset < input.size() && !parser.is_done(); offset += 7) {
    parser.consume(arrived += input.substr(offset, 7));
  }
}

void read_query(std::string_view input) {
  net::Parameters parameters(input);
  const net::Paging paging(parameters);
  require(paging.window().from >= kEarliest && paging.window().to <= kLatest, "a window is within the known times");
  paging.after<int64_t, TraceId>();
  const Terms terms = parameters.terms(names_of(traces::span_keys()));
  for (const Term& term : terms) require(is_utf8(term.key + term.value), "a term is UTF-8");
  traces::parse_span_query(paging.window(), terms);
  parameters.duration("step");
  parameters.finish();
}

void read_one_value(std::string_view input) {
  if (const auto time = parse_time(input, from_unix_nanos(1'700'000'000'000'000'000))) {
    require(parse_time(format_time(*time), {}) == time, "a time reads back as it is written");
  }
  if (const auto term = Term::parse(input)) {
    const auto [name, value] = term->to_parameter();
    const Term sent = Term::from_parameter(name, value);
    require(sent.key == term->key && sent.op == term->op, "a filter means the same in a terminal and in a URL");
  }
  if (const auto id = parse_trace_reference(input)) require(TraceId::from_hex(id->hex()) == id, "an id reads back");
  if (const auto duration = parse_duration(input)) format_duration(*duration);
  if (const auto size = parse_size(input)) format_size(*size);
  require(decode_base64(encode_base64(input)) == input, "base64 reads back");
  require(is_utf8(repair_utf8(input)) && is_utf8(excerpt(input)), "repaired text is UTF-8");
  require(!printable(input).contains('\x1b'), "printable text has no escape character");
}

void read_traceql(std::string_view input) {
  if (!is_utf8(input)) return;
  requirements_of(traceql::parse_draft(input));
  const traceql::Query parsed = traceql::parse_query(input);
  const traceql::Stage search = traceql::parse_search(parsed.search);
  render(bound_of(search).predicate,
         [](const query::Test& test) { return render(test, query::attribute_column("key")); });
}

// The first line names the table.
template <bool is_csv>
void read_activity_rows(std::string_view input) {
  const std::string_view name = input.substr(0, input.find('\n'));
  const activity::Table& table = activity::table_named(name);
  input.remove_prefix(name.size());
  is_csv ? activity::read_csv(table, input, "") : activity::read_json_lines(table, input);
}

void read_rules(std::string_view input) {
  const std::vector<alerts::Rule> rules = alerts::read_rules_file(input, {});
  for (const alerts::Rule& rule : rules) require(is_utf8(to_text(rule.written)), "a rule is UTF-8");
}

void read_delivery(std::string_view input) {
  const json::value payload = parse_json(input);
  activity::read_gitlab_delivery(payload);
  for (const char* event : {"ping", "push"}) activity::read_github_delivery(event, payload);
}

void read_insights(std::string_view input) { activity::read_insights_file(input); }

constexpr const char* kEventsCsv =
    "events\nid,author_id,project_id,group_id,action,target_type,target_id,created_at,operation\r\n"
    "1,2,3,,pushed,\"Issue\",5,2024-03-01 12:00:00.5+01,\r\n2,,,,,,,,delete\r\n";

constexpr const char* kEventsJson = R"(events
{"id":1,"author_id":"2","project_id":3,"group_id":null,"action":5,"target_type":"Issue","target_id":5,"created_at":"2024-03-01T12:00:00Z"})";

constexpr const char* kInsights = R"(
.chart: &chart
  type: bar
  projects: {only: [3, shop/web]}
bugs:
  title: Bugs
  charts:
    - <<: *chart
      title: By month
      query:
        data_source: issuables
        params: {issuable_type: issue, issuable_state: opened, filter_labels: [bug], group_by: month, period_limit: 3}
    - <<: *chart
      title: Deployments
      query: {data_source: dora, params: {metric: deployment_frequency, group_by: day, environment_tiers: [production]}}
)";

}  // namespace

std::vector<Target> request_targets() {
  return {
      {"http",
       read_http,
       {"POST /v1/traces?a=%20 HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n",
        "GET / HTTP/1.0\r\nContent-Length: 2\r\nX: 1\r\nX: 2\r\n\r\n{}"}},
      {"query", read_query, {"from=now-1h&to=now&limit=5&step=1m30s&service!=a+b&attr.user.id~=%C3%A9&cursor="}},
      {"value",
       read_one_value,
       {"2024-03-01T12:00:00.5+01:00", "now-1.5h", "24-03-01T121x02-03-01", "1709294400.5", "1.5GiB", "name~=a=b",
        "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"}},
      {"traceql",
       read_traceql,
       {R"({ span."a b" =~ "x\\.\u00e9" && (.n + 2 ^ 3) % 4 >= -1.5e2 || !resource.on && link:spanID != "0f" } // c)",
        "({ kind = server } !>> { event.x = nil } | by(name) | avg(duration) > 1m30s | coalesce()) &~ {} | select(.a)",
        "100 * ({ traceDuration > 1s } | quantile_over_time(duration, .5, 1) by (.a) | topk(2)) / ({} | rate()) > 5",
        "{ nestedSetParent < 0 } | compare({ status = error }, 5, 1, 2) with (exemplars = 3, sample = true)"}},
      {"activity_csv", read_activity_rows<true>, {kEventsCsv}},
      {"activity_json", read_activity_rows<false>, {kEventsJson}},
      {"alert_rules",
       read_rules,
       {"rules:\n  slow: {on: spans, filters: ['{ name = \"a\" }'], measure: p95, above: 3ms, by: name, labels: {a: "
        "b}}"}},
      {"webhook",
       read_delivery,
       {R"({"object_kind":"issue","ref":"a","after":"b","labels":[{"title":"c"}],"object_attributes":
           {"id":1,"state":"closed","action":"close","created_at":"2025-03-03","updated_at":"2025-03-03 10:00:00 UTC"}})"}},
      {"insights", read_insights, {kInsights}},
  };
}

}  // namespace spanfold::fuzz
