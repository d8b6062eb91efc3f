// A little of everything, on the day and under the names that the examples of docs/openapi.yaml ask for.

import { putRule } from "../alerts/receivers.js";
import { toLogs } from "../errors/fixtures.js";
import { until } from "../support/server.js";

const TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
const NOON = "2024-03-01T12:00:00Z";

const SPAN = {
  ...{ trace: TRACE, id: 2, parent: "00f067aa0ba902b7", service: "shop/stock", start: NOON, status: "error" },
  attributes: {
    "team/name": "shop",
    "user.id": "u7",
    "url.path": "/stock/1",
    "http.request.method": "GET",
    list: [1],
    rate: 0.5,
  },
  events: [
    { name: "exception", attributes: { "exception.stacktrace": "Error: no\n    at count (/app/stock.js:1:2)" } },
  ],
  links: [{ trace: TRACE, id: 2 }],
};

const TABLES = {
  users: "id,username,name,external\n1,ada,Ada,false",
  namespaces: "id,name,path,visibility_level\n2,Shop,shop,public",
  projects: "id,namespace_id,name,path,visibility_level\n3,2,Cart,cart,public",
  environments: "id,project_id,name,tier\n4,3,production,production",
  deployments: `id,project_id,environment_id,status,ref,sha,finished_at\n5,3,4,success,main,abc,${NOON}`,
  events: `id,project_id,author_id,action,created_at\n6,3,1,pushed,${NOON}`,
};

/** Gives the ids that the server generated, by the paths that take them. */
export async function storeSamples(api) {
  await api.send([SPAN, { trace: TRACE, id: 3, parent: 2, start: NOON }]);
  await api.post("/v1/logs", toLogs([{ trace: TRACE, span: 2, time: NOON, severity: 9, body: "counting" }]));
  for (const [table, body] of Object.entries(TABLES)) {
    await api.expect("POST", `activity/rows/${table}`, { body, headers: { "Content-Type": "text/csv" } });
  }
  await api.post(
    "/v1/logs",
    toLogs([{ body: "order 17 not found", attributes: { "error.fingerprint": "7fa3a3d5275eda0a" } }]),
  );
  await api.expect("PUT", `traces/${TRACE}/pin`);
  await api.send([{ trace: 5, start: Date.now() - 1000 }]);
  const [{ fingerprint }] = (await api.get("errors", { trace_id: TRACE })).groups;
  await api.expect("PATCH", `errors/${fingerprint}`, { json: { assignee: "ada" } });
  await putRule(api, "quiet", { on: "spans", filters: ["service=none"], below: 1 });
  await until(async () => (await api.get("alerts")).alerts[0]);
  return {
    "/api/v1/sourcemaps/{id}": (await api.post("sourcemaps", { mappings: "" }, { file: "a.js" })).id,
    "/api/v1/errors/{fingerprint}": fingerprint,
    "/api/v1/tokens/{id}": (await api.post("tokens", { scope: "ingest" })).id,
  };
}
