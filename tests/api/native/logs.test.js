// The logs that name a trace: stored once, paged, erased and backed up.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { toLogs } from "../../errors/fixtures.js";
import { spanId, traceId } from "../../support/otlp.js";
import { run, scratchFolder, startServer } from "../../support/server.js";

const START = Date.now() - 60_000;
const LOGS = toLogs([
  { trace: 1, span: 2, time: START + 2, severity: 17, body: "failed" },
  { trace: 1, time: START, severity: 9, body: "began \x1b[2J", attributes: { tries: 3, card: "c9" } },
  ...Array(2).fill({ trace: 1, time: START + 1, severity: 5, body: "again" }),
  { trace: 2, time: START, severity: 13, body: "another's" },
  { time: START, severity: 9, body: "of no trace" },
]);
const BODIES = ["began \x1b[2J", "again", "again", "failed"];

let server;
before(async () => (server = await startServer({ cluster: null })));
after(() => server.stop());

const logsOf = (api, trace, query) => api.get(`traces/${traceId(trace)}/logs`, query);
const bodiesOf = async (api, trace = 1) => (await logsOf(api, trace)).logs.map((log) => log.body);

test("each is stored once, whatever its severity, and they come oldest first in pages", async (t) => {
  const own = await startServer();
  t.after(() => own.stop());
  const api = own.api.as({ tenant: "logs" });
  for (const route of ["/v1/logs", "/v1/logs", "import"]) await api.post(route, LOGS);
  const first = await logsOf(api, 1, { limit: 2 });
  const rest = await logsOf(api, 1, { limit: 2, cursor: first.next_cursor });
  assert.equal(rest.next_cursor, null);
  assert.deepEqual(
    [...first.logs, ...rest.logs].map((log) => [log.severity, log.body, log.service, log.span_id, log.attributes]),
    [
      ["INFO", BODIES[0], "jobs", null, { tries: 3, card: "c9" }],
      ...Array(2).fill(["DEBUG", "again", "jobs", null, {}]),
      ["ERROR", "failed", "jobs", spanId(2), {}],
    ],
  );
  const { stdout } = await own.cli(["logs", traceId(1), "--tenant", api.tenant]);
  assert.match(stdout, /ERROR +jobs +0+2 +failed/);
  assert.ok(!stdout.includes("\x1b"));
});

test("erasing takes those with the attribute, and all of a user's traces", async () => {
  const api = server.api.as({ tenant: "erased" });
  await api.send([{ trace: 1, attributes: { "user.id": "u7" } }]);
  await api.post("/v1/logs", LOGS);
  await server.cli(["erase", "--tenant", "erased", "--attr", "card=c9"]);
  assert.deepEqual(await bodiesOf(api), BODIES.slice(1));
  await server.cli(["erase", "--tenant", "erased", "--user", "u7"]);
  assert.deepEqual([await bodiesOf(api), await bodiesOf(api, 2)], [[], ["another's"]]);
});

test("a backup has them, and --logs errors stores no more but errors", async (t) => {
  const [file, data] = [join(scratchFolder(), "backup"), join(scratchFolder(), "data")];
  await server.api.post("/v1/logs", LOGS);
  assert.equal((await server.cli(["backup", "--output", file])).code, 0);
  assert.equal((await run(["restore", "--data", data, file])).code, 0);

  const restored = await startServer({ data, cluster: null, args: ["--logs", "errors"] });
  t.after(() => restored.stop());
  assert.deepEqual(await bodiesOf(restored.api), BODIES);
  const api = restored.api.as({ tenant: "later" });
  await api.post("/v1/logs", LOGS);
  assert.deepEqual(await bodiesOf(api), ["failed"]);
});

test("one without a time is known as a repeat after a restart too, and an import counts it", async () => {
  const timeless = toLogs([{ trace: 1, time: 0, severity: "SEVERITY_NUMBER_INFO2", body: "once" }]);
  const first = await startServer();
  const { stdout } = await first.cli(["import", "-"], { input: JSON.stringify(timeless) });
  assert.match(stdout, /^1 log imported, 0 already stored$/m);
  await first.stop();
  const second = await startServer({ data: first.data });
  await second.api.post("/v1/logs", timeless);
  assert.deepEqual(await bodiesOf(second.api), ["once"]);
  await second.stop();
});
