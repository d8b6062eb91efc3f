// What a trace says of its errors, for any order of arrival.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { randomFractions } from "../support/seed.js";
import { settles, startServer } from "../support/server.js";
import { toLogs } from "./fixtures.js";

const random = randomFractions();
let server;
before(async () => (server = await startServer()));
after(() => server.stop());

const exception = (type, message, more = "") => ({
  "exception.type": type,
  "exception.message": message,
  "exception.stacktrace": `${type}: ${message}\n\tat mill.Wheel.turn(Wheel.java:1)${more}`,
});
const JAM = exception("mill.Jam", "no");
const throwing = (attributes, times = 1) => ({
  status: "error",
  events: Array(times).fill({ name: "exception", attributes }),
});
const span = (id, parent, more) => ({ id, parent, service: "jobs", ...more });
const failed = (id, parent, more) => span(id, parent, { status: "error", name: `step${"abcdef"[id]}`, ...more });
const log = (id, attributes, body) => ({
  log: { trace: 1, span: id, attributes, body, time: Date.now() - 60_000 + id },
});
const user = (id) => ({ attributes: { "user.id": id } });

/** Each has what is sent, and then the events as `TYPE user < cause`. */
const TRACES = {
  "one throw in three spans and two logs": [
    [
      span(1, undefined, { ...throwing(JAM), ...user("ada") }),
      span(2, 1),
      span(3, 2, throwing(JAM)),
      span(4, 3, throwing(JAM)),
      log(2, JAM),
      log(1, JAM),
    ],
    ["mill.Jam ada"],
  ],
  "two throws in siblings, of which one passes through": [
    [span(1, undefined, throwing(JAM)), span(2, 1, throwing(JAM)), span(3, 1, throwing(JAM))],
    ["mill.Jam", "mill.Jam"],
  ],
  "two throws in one span, and a log of one": [
    [span(1, undefined, throwing(JAM, 2)), log(1, JAM)],
    ["mill.Jam", "mill.Jam"],
  ],
  "wrappers, by a cause and by a message": [
    [
      span(1, undefined, throwing(exception("mill.Stop", "it stopped: the wheel is stuck"))),
      span(2, 1, throwing(exception("mill.Halt", "halted", "\nCaused by: mill.Jam: the wheel is stuck"))),
      span(3, 2, throwing(exception("mill.Jam", "the wheel is stuck"))),
      log(3, {}, "giving up, as the wheel is stuck"),
    ],
    ["mill.Jam"],
  ],
  "echoes, and the nearest user": [
    [
      failed(1, undefined, { service: "web", ...user("far") }),
      span(2, 1, user("near")),
      failed(3, 2),
      span(4, 3, throwing(JAM)),
    ],
    ["mill.Jam near"],
  ],
  "the deepest of failed spans": [[failed(1), failed(2, 1, { attributes: { "error.type": "Deep" } })], ["Deep"]],
  "a failed span with a log": [[failed(1, undefined, user("ada")), log(1, JAM)], ["mill.Jam ada"]],
  "other services, with and without failed spans between": [
    [
      span(1, undefined, { ...throwing(exception("Top", "a")), service: "web" }),
      span(2, 1),
      span(3, 2, { ...throwing(JAM), service: "api" }),
      failed(4, 3, { service: "api" }),
      span(5, 4, throwing(JAM)),
    ],
    ["Top", "mill.Jam", "mill.Jam < mill.Jam"],
  ],
};

async function eventsOf(api, query) {
  const { groups } = await api.get("errors", query);
  const lines = [];
  for (const { fingerprint } of groups) {
    const { body } = await api.request("GET", `errors/${fingerprint}/events`, { query });
    for (const { type, user: who, caused_by: cause } of body.events ?? []) {
      const origin = cause && `< ${groups.find((group) => group.fingerprint === cause)?.type}`;
      lines.push([type, who, origin].filter(Boolean).join(" "));
    }
  }
  return lines.sort();
}

describe("one throw is one event", { concurrency: true }, () => {
  for (const [index, [name, [parts, expected]]] of Object.entries(TRACES).entries()) {
    // With a pause, the job that judges errors by their trace also meets the trace while parts of it are missing.
    for (const pause of [0, 1200]) {
      it(`${name}, ${pause} ms apart`, async () => {
        const api = server.api.as({ tenant: `throw${index}-${pause}` });
        const shuffled = parts.map((part) => [random(), part]).sort(([a], [b]) => a - b);
        for (const [, part] of shuffled) {
          await (part.log ? api.post("/v1/logs", toLogs([part.log])) : api.send([part]));
          await sleep(pause);
        }
        await settles(() => eventsOf(api, { rollups: "off" }), expected);
        assert.deepEqual(await eventsOf(api, { from: "now-3d", to: "now+2d" }), expected);
        assert.deepEqual(
          await eventsOf(api, { origin: true }),
          expected.filter((line) => !line.includes("<")),
        );
      });
    }
  }
});

it("errors are still judged after a crash, echoes can be asked for, and the rollups stay right", async () => {
  const api = () => server.api.as({ tenant: "crash" });
  await api().send(TRACES["echoes, and the nearest user"][0]);
  await server.kill();
  server = await startServer({ data: server.data });
  await settles(() => eventsOf(api()), ["mill.Jam near"]);
  assert.deepEqual(await eventsOf(api(), { echo: true }), ["Error far", "Error near < mill.Jam", "mill.Jam near"]);
  assert.deepEqual(await server.api.post("store/verify"), { sound: true, findings: [] });
  await api().post("erase", { user: "near" });
  assert.deepEqual(await eventsOf(api(), { echo: true }), []);
});

it("an error is erased with the user that it took from a span that has gone since", async () => {
  const api = server.api.as({ tenant: "inherited" });
  await api.send([span(1, undefined, { attributes: { "user.id": "ada", step: "first" } }), span(2, 1, throwing(JAM))]);
  await settles(() => eventsOf(api), ["mill.Jam ada"]);
  await api.post("erase", { attr: "step=first" });
  assert.deepEqual(await eventsOf(api), ["mill.Jam ada"]);
  const { rows } = await api.post("erase", { user: "ada" });
  assert.deepEqual([rows.spans, rows.error_events], [0, 1]);
  assert.deepEqual(await eventsOf(api), []);
});
