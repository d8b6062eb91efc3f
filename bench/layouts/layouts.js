// Two layouts that people build on ClickHouse today (schema.sql), filled from a store and asked in its own engine.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runProgram, summarize } from "../support/measure.js";
import { ragged } from "../support/queries.js";

const within = (column, { from, to }) => `${column} >= fromUnixTimestamp64Milli(${from}) AND
  ${column} < fromUnixTimestamp64Milli(${to})`;

const plainList = (order) => (window) => `
  SELECT TraceId, min(Timestamp) AS began,
         max(toUnixTimestamp64Nano(Timestamp) + Duration) - toUnixTimestamp64Nano(began) AS lasted,
         count(), countIf(StatusCode = 'Error'), uniqExact(ServiceName),
         anyIf(ServiceName, ParentSpanId = ''), anyIf(SpanName, ParentSpanId = '')
  FROM otel_traces WHERE ${within("Timestamp", window)}
  GROUP BY TraceId ORDER BY ${order} DESC LIMIT 100`;

/** Six facets and the durations, a branch each. */
const sevenBranches = (source, keys, count, durations) =>
  keys
    .map(
      (key) =>
        `(SELECT toString(${key}) AS value, ${count} AS n FROM ${source} GROUP BY value ORDER BY n DESC LIMIT 50)`,
    )
    .concat(`SELECT toString((${durations})), ${count} FROM ${source}`)
    .join(" UNION ALL ");

export const PLAIN = {
  list: plainList("began"),
  slowest: plainList("lasted"),
  facets: (window) =>
    sevenBranches(
      `otel_traces WHERE ${within("Timestamp", window)}`,
      [
        "ServiceName",
        "SpanName",
        "StatusCode",
        "SpanAttributes['http.request.method']",
        "SpanAttributes['http.response.status_code']",
        "ResourceAttributes['deployment.environment.name']",
      ],
      "count()",
      "min(Duration), max(Duration), quantiles(0.5, 0.95, 0.99)(Duration)",
    ),
};

/** Neither is exact: the list looks at the newest 5,000 spans alone, and the facets count whole hours. */
export const ROLLED_UP = {
  list: (window) => `
    SELECT TraceId, min(Began) AS began, max(Ended), sum(Spans), sum(Errors), uniqExactArray(Services),
           max(RootService), max(RootName)
    FROM otel_summary
    WHERE TraceId IN (
      SELECT TraceId
      FROM (SELECT Timestamp, TraceId FROM otel_recent WHERE ${within("Timestamp", window)}
            ORDER BY Timestamp DESC LIMIT 5000)
      GROUP BY TraceId ORDER BY max(Timestamp) DESC LIMIT 200)
    GROUP BY TraceId ORDER BY began DESC LIMIT 100`,
  facets: (window) =>
    sevenBranches(
      `otel_facets WHERE ${within("Hour", window)}`,
      ["ServiceName", "SpanName", "StatusCode", "Method", "HttpStatus", "Env"],
      "sum(Spans)",
      "min(Shortest), max(Longest), quantilesDDMerge(0.01, 0.5, 0.95, 0.99)(Sketch)",
    ),
};

/**
 * Copies a stopped server's spans into the layouts. Gives `time(count, query)`, which is to a query of these
 * what `timeCalls` is to a call. The attributes of shapes take most of the time to copy, and only facets read them.
 */
export async function fillLayouts(server, window, { withShapes }) {
  const execute = (statements) => runProgram("time_sql", { directory: join(server.data, "engine"), statements });
  const schema = readFileSync(new URL("schema.sql", import.meta.url), "utf8");
  await execute(schema.replaceAll("$WITH_SHAPES", withShapes).split(";\n"));
  return async (count, query) => {
    const statements = Array.from({ length: count + 1 }, (_, i) => query(ragged(window, i)));
    return summarize((await execute(["SYSTEM STOP MERGES", ...statements])).slice(1));
  };
}
