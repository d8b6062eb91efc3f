import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { startServer } from "../support/server.js";
import { declined, toLogs } from "./fixtures.js";

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

it("regresses only with an event that arrives and is timed afterwards, in a version that wasn't old", async () => {
  const api = server.api.asNewTenant();
  const running = (trace, version, ago) => ({
    trace,
    service: "pay",
    resource: { "service.version": version },
    start: Date.now() - ago,
  });
  await api.send([running(90, "1.9", 700_000), declined(1, { version: "2.0" }), running(91, "2.1", 1000)]);
  await api.send([declined(2, { version: "", start: Date.now() + 3_600_000 })]);
  const route = `errors/${(await api.get("errors")).groups[0].fingerprint}`;
  assert.equal((await api.expect("PATCH", route, { json: { state: "resolved" } })).state, "resolved");
  const stateAfter = async (n, version, offset = 1) => {
    await api.send([declined(n, { version, start: Date.now() + offset })]);
    const [{ state }, raw] = [await api.get(route), await api.get(route, { rollups: "off" })];
    assert.equal(raw.state, state);
    return state;
  };
  assert.equal(await stateAfter(3, "1.9"), "resolved");
  assert.equal(await stateAfter(4, "2.0"), "resolved");
  assert.equal(await stateAfter(5, "2.1", -60_000), "resolved");
  assert.equal(await stateAfter(6, "2.1"), "regressed");
});

it("sorts by first seen, filters by first version, and counts a tag", async () => {
  const api = server.api.asNewTenant();
  const inPlan = (n, plan) => ({ ...declined(n, { version: "2.0" }), attributes: { plan } });
  await api.send([
    declined(1, { start: Date.now() - 7_200_000 }),
    inPlan(2, "gold"),
    inPlan(3, "free"),
    inPlan(4, "free"),
  ]);
  await api.send([
    { trace: 9, status: "error", resource: { "service.version": "2.0" }, start: Date.now() - 1_800_000 },
  ]);
  for (const rollups of ["on", "off"]) {
    const types = async (query) => (await api.get("errors", { rollups, ...query })).groups.map(({ type }) => type);
    assert.deepEqual(await types({ sort: "first_seen" }), ["Error", "CardError"]);
    assert.deepEqual(await types({ first_version: "2.0", from: "now-3d" }), ["Error"]);
    assert.deepEqual(await types({ "first_version!": "2.0" }), ["CardError"]);
  }
  const { fingerprint } = (await api.get("errors", { type: "CardError" })).groups[0];
  assert.deepEqual((await api.get(`errors/${fingerprint}`, { facet: "attr.plan" })).facets, {
    "attr.plan": [
      { value: "free", count: 2 },
      { value: "gold", count: 1 },
    ],
  });
});

it("merges groups with their past and future, in a chain, and undoes it", async () => {
  const api = server.api.asNewTenant();
  const send = (...bodies) =>
    api.post(
      "/v1/logs",
      toLogs(bodies.map((body, i) => ({ body, time: Date.now() - 9 + i, attributes: { "user.id": "ada" } }))),
    );
  await send("east", "west", "north");
  const [north, west, east] = (await api.get("errors")).groups.map(({ fingerprint }) => fingerprint);
  const merge = (group, into) => api.request("POST", `errors/${group}/merge`, { json: { into } });
  const expectGroups = async (expected) => {
    for (const query of ["rollups=off", "sort=users", "sort=first_seen", "from=now-3d&to=now%2B2d&sort=count"]) {
      const { groups } = await api.get("errors", query);
      assert.deepEqual(
        groups.map(({ fingerprint, count, users, state }) => [fingerprint, count, users, state]).sort(),
        expected.sort(),
      );
    }
  };
  await api.expect("PATCH", `errors/${north}`, { json: { state: "ignored" } });
  await merge(east, west);
  const { body: joint } = await merge(west, north);
  assert.deepEqual([joint.fingerprint, joint.merged], [north, [east, west].sort()]);
  await send("east");
  await expectGroups([[north, 4, 1, "ignored"]]);
  assert.equal((await api.get(`errors/${east}/events`)).events.length, 4);
  assert.equal((await api.get("errors", { state: "open" })).total_groups, 0);
  assert.deepEqual([(await merge(north, east)).status, (await merge(north, "ab")).status], [400, 404]);

  assert.equal((await server.cli(["error", west, "--unmerge", "--tenant", api.tenant])).code, 0);
  await expectGroups([
    [north, 1, 1, "ignored"],
    [west, 3, 1, "open"],
  ]);
  assert.equal((await api.request("DELETE", `errors/${west}/merge`)).status, 404);
});
