import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { field } from "../../support/protobuf.js";
import { startServer } from "../../support/server.js";
import { toLogs } from "../../errors/fixtures.js";

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

const countsIn = async (api) =>
  Object.fromEntries((await api.get("errors")).groups.map(({ message, count }) => [message, count]));

it("equal logs of one request each count, however often and by whichever way it is sent", async () => {
  const api = server.api.as({ tenant: "twins" });
  const withUid = { body: "one record", attributes: { "log.record.uid": "a" } };
  const request = toLogs([...Array(5).fill({ body: "disk is full", attributes: { a: [1.5] } }), withUid, withUid]);
  await api.post("/v1/logs", request);
  assert.deepEqual(await countsIn(api), { "disk is full": 5, "one record": 1 });

  await api.post("/v1/logs", request);
  await api.post("import", request);
  const input = `${JSON.stringify(request)}\n`.repeat(2);
  assert.equal((await server.cli(["import", "--tenant", "twins", "-"], { input })).code, 0);
  assert.deepEqual(await countsIn(api), { "disk is full": 5, "one record": 1 });
});

it("so do those of a request that an import has to send in pieces", async () => {
  const input = JSON.stringify(toLogs(Array(3000).fill({ body: "full", attributes: { dump: "x".repeat(2000) } })));
  assert.equal((await server.cli(["import", "--tenant", "many", "-"], { input })).code, 0);
  assert.deepEqual(await countsIn(server.api.as({ tenant: "many" })), { full: 3000 });
});

it("a log's event name is kept, and stands in for a missing message", async () => {
  const api = server.api.as({ tenant: "named" });
  await api.post(
    "/v1/logs",
    toLogs([
      { eventName: "payment.declined" },
      { eventName: "cart.lost" },
      { eventName: "job.failed", body: "no luck" },
    ]),
  );
  const body = field(1, field(2, field(2, [0x10, 17], field(12, "app.crash"))));
  await api.expect("POST", "/v1/logs", { body, headers: { "Content-Type": "application/x-protobuf" } });
  assert.deepEqual(await countsIn(api), { "payment.declined": 1, "cart.lost": 1, "no luck": 1, "app.crash": 1 });
  assert.equal((await api.get("errors", { "attr.event.name": "job.failed" })).groups[0].message, "no luck");
});
