import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { declined, toLogs } from "../errors/fixtures.js";
import { until } from "../support/server.js";
import { putRule, recentSpans, startAlerting, startReceiver } from "./receivers.js";

async function start(test) {
  const hook = await startReceiver(test);
  const { api } = await startAlerting(test, { hook: `webhook:${hook.url}` });
  return { api, hook, put: (name, rule) => putRule(api, name, { receiver: "hook", ...rule }) };
}

/** "rule group state" of each alert. */
const statesOf = async (api) =>
  (await api.get("alerts")).alerts.map(({ rule, group, state }) => `${rule} ${group} ${state}`).sort();

const reaches = (api, states) => until(async () => isDeepStrictEqual(await statesOf(api), states), states.join());

describe("a rule", { concurrency: 3 }, () => {
  it("fires for each value beyond its limit, with enough to act on, and resolves", async (test) => {
    const { api, hook, put } = await start(test);
    await api.send([
      ...recentSpans(3, { service: "pay", status: "error" }),
      ...recentSpans(1, { service: "pay" }),
      ...recentSpans(4, { service: "cart" }),
      ...recentSpans(1, { service: "rare", status: "error" }),
    ]);
    await put("failing", {
      on: "spans",
      measure: "error_rate",
      above: 0.5,
      by: "service",
      min_count: 2,
      labels: { team: "shop" },
    });
    const fired = await hook.gets(({ state }) => state === "firing");
    assert.deepEqual(
      [fired.tenant, fired.rule, fired.group, fired.value, fired.labels],
      ["default", "failing", "pay", 0.75, { team: "shop" }],
    );
    assert.equal(fired.summary, "error_rate is 75% for service=pay, against a limit of at most 50%");
    assert.match(fired.trace_url, /^https:\/\/traces.example\/trace\/[0-9a-f]{32}$/);
    assert.equal((await api.get("facets", new URL(fired.url).search.slice(1))).total, 3);

    await api.send(recentSpans(20, { service: "pay" }).map((span) => ({ ...span, start: Date.now() - 60_000 })));
    assert.notEqual((await hook.gets(({ state }) => state === "resolved")).id, fired.id);
    assert.equal(hook.bodies.length, 2);
  });

  it("takes TraceQL, percentiles and users, and waits out `for`", async (test) => {
    const { api, put } = await start(test);
    await api.send([
      ...recentSpans(5, { name: "slow", start: Date.now() - 2000, duration: 900 }),
      ...[1, 2, 3].map((n) => declined(9000 + n, { start: Date.now() - 1000 })),
    ]);
    await put("slow", { on: "spans", filters: ['{ name = "slow" }'], measure: "p95", above: "300ms" });
    await put("quick", { on: "spans", filters: ["name=slow"], measure: "p95", above: "2s" });
    await put("patient", { on: "spans", above: 1, for: "1h" });
    await put("people", { on: "errors", measure: "users", above: 1 });
    await put("crowd", { on: "errors", measure: "users", above: 2 });
    await reaches(api, ["patient  pending", "people  firing", "slow  firing"]);
  });

  it("of `below` fires on silence, also of one value", async (test) => {
    const { api, put } = await start(test);
    await api.send([
      ...recentSpans(1, { service: "gone", start: Date.now() - 3_600_000 }),
      ...recentSpans(1, { service: "here" }),
    ]);
    await put("each", { on: "spans", below: 1, by: "service" });
    await put("never", { on: "spans", filters: ["service=none"], below: 1 });
    await reaches(api, ["each gone firing", "never  firing"]);
  });

  it("tells of a new error but not of an old one or an echo, and then of its regression", async (test) => {
    const { api, hook, put } = await start(test);
    await api.post("/v1/logs", toLogs([{ body: "known", time: Date.now() }]));
    await put("new", { on: "new_error" });
    await put("back", { on: "regression" });
    await api.post("/v1/logs", toLogs([{ body: "known", time: Date.now() }]));
    await api.send([{ trace: 8001, id: 1, start: Date.now(), service: "web", status: "error" }]);
    await api.send([{ ...declined(8001, { start: Date.now() }), id: 2, parent: 1 }]);
    const { group, detail } = await hook.gets(({ rule }) => rule === "new");
    assert.match(detail, /^CardError: Card of order 8001.*\nIn pay 1.0 at charge \(\/app\/src\/gateway.js:12\)/);

    await api.expect("PATCH", `errors/${group}`, { json: { state: "resolved" } });
    await reaches(api, [`new ${group} resolved`]);
    await api.send([declined(8002, { start: Date.now(), version: "2.0" })]);
    await reaches(api, [`back ${group} firing`, `new ${group} resolved`]);
  });

  it("sends nothing while muted, and what still fires afterwards", async (test) => {
    const { api, hook, put } = await start(test);
    await put("any", { on: "spans", above: 0 });
    await api.post("alerts/rules/any/mute", { for: "1h" });
    await api.send(recentSpans(1));
    await reaches(api, ["any  firing"]);
    // A receiver has one queue, so whatever the muted rule had sent would arrive before this.
    await put("later", { on: "spans", above: 0 });
    await hook.gets(({ rule }) => rule === "later");
    assert.ok(hook.bodies.every(({ rule }) => rule === "later"));

    await api.post("alerts/rules/any/mute", { for: "0s" });
    await hook.gets(({ rule, state }) => rule === "any" && state === "firing");
    await api.expect("DELETE", "alerts/rules/any");
    await hook.gets(({ rule, state }) => rule === "any" && state === "resolved");
  });

  it("sees its own tenant alone, and is erased with it", async (test) => {
    const { api } = await start(test);
    const [ours, theirs] = [api.as({ tenant: "ours" }), api.as({ tenant: "theirs" })];
    await ours.send(recentSpans(1));
    for (const tenant of [theirs, ours]) await putRule(tenant, "any", { on: "spans", above: 0 });
    await reaches(ours, ["any  firing"]);
    // Once this fires, the other tenant's rules have been evaluated too.
    await putRule(theirs, "silent", { on: "spans", below: 1 });
    await reaches(theirs, ["silent  firing"]);
    await ours.post("erase", { all: true });
    assert.deepEqual((await ours.get("alerts/rules")).rules, []);
  });

  it("is previewed over the last day", async (test) => {
    const { api } = await start(test);
    const hour = Math.floor(Date.now() / 3_600_000) * 3_600_000;
    await api.send(
      [
        [2, 1],
        [5, 3],
        [6, 4],
        [9, 3],
      ].flatMap(([ago, count]) => recentSpans(count, { start: hour - ago * 3_600_000 })),
    );
    const firings = async (rule) =>
      (await api.post("alerts/preview", { on: "spans", above: 2, window: "1h", ...rule })).firings.map(
        ({ value }) => value,
      );
    assert.deepEqual(await firings(), [3, 4]);
    assert.deepEqual(await firings({ for: "1h" }), [4]);
  });

  it("is refused with the field that is wrong", async (test) => {
    const { api } = await start(test);
    for (const [rule, message] of [
      [{ above: 5, measure: "error_rate" }, /`above`: a rate is a fraction/],
      [{ above: 300, measure: "p95" }, /`above`: give a duration with its unit/],
      [{ above: 1, filters: ["servce=a"] }, /`filters`: .*servce/],
      [{ above: 1, receiver: "http://127.0.0.1:1/" }, /receiver/],
      [{ abov: 1 }, /unknown field .abov/],
      [{}, /needs a limit/],
      [{ on: "errors", above: 0, window: "10s" }, /`window`.*from 1m/],
      [{ on: "new_error", min_count: 5 }, /`min_count` is only for/],
    ]) {
      const { status, text } = await api.request("PUT", "alerts/rules/bad", { json: { on: "spans", ...rule } });
      assert.equal(status, 400);
      assert.match(text, message);
    }
  });
});
