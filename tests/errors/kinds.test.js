import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { startServer } from "../support/server.js";
import { eventsByGroup, toLogs } from "./fixtures.js";
import { KINDS, sendEvent } from "./kinds.js";

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

for (const [kind, faults] of Object.entries(KINDS)) {
  it(`one fault is one group: ${kind}`, async () => {
    const api = server.api.asNewTenant();
    await Promise.all(faults.flatMap((events, fault) => events.map((event) => sendEvent(api, event, `${fault}`))));
    const groups = (await eventsByGroup(api)).map((events) =>
      events.map(({ attributes }) => attributes.fault).join(""),
    );
    assert.deepEqual(
      groups.sort(),
      faults.map((events, fault) => `${fault}`.repeat(events.length)),
    );
  });
}

it("names an event after the exception that decides its group, and gives the whole chain", async () => {
  const api = server.api.asNewTenant();
  await sendEvent(api, KINDS["wrapped causes"][0][0], "0");
  const [[{ type, frames, exceptions }]] = await eventsByGroup(api);
  assert.deepEqual(
    [type, frames],
    ["mill.Jam", [{ function: "mill.Jobs.grind", file: "Jobs.java", line: 7, column: null, library: false }]],
  );
  assert.deepEqual(
    exceptions.map((each) => each.frames.length),
    [1, 1],
  );
});

it("shows a template filled in", async () => {
  const api = server.api.asNewTenant();
  await sendEvent(
    api,
    { sentry: { logentry: { message: "%2$s of %s: 5%% {Rate:0.0} {none}", params: ["Oslo", 7] } } },
    "0",
  );
  assert.equal((await eventsByGroup(api))[0][0].message, "7 of Oslo: 5% 7 {none}");
});

it("reads OpenTracing's error log as the span's one error", async () => {
  const api = server.api.asNewTenant();
  const attributes = { "error.kind": "Jam", "error.object": "stuck", stack: "\tat mill.Wheel.turn(Wheel.java:1)" };
  await api.send([{ status: "error", events: [{ name: "error", attributes }] }]);
  const events = (await eventsByGroup(api)).flat();
  assert.deepEqual(
    events.map(({ type, message, frames }) => [type, message, frames.length]),
    [["Jam", "stuck", 1]],
  );
});

it("takes an exception that was logged below ERROR for no error", async () => {
  const api = server.api.asNewTenant();
  await api.post(
    "/v1/logs",
    toLogs([9, 13, 17].map((severity) => ({ severity, attributes: { "exception.type": `Level${severity}` } }))),
  );
  assert.deepEqual(
    (await api.get("errors")).groups.map(({ type }) => type),
    ["Level17"],
  );
});
