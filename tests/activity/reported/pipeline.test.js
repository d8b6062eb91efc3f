import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, it } from "node:test";
import { scratchFolder, startServer } from "../../support/server.js";
import { tenantOf } from "../tenant.js";

let server;
before(async () => (server = await startServer()));
after(() => server?.stop());

const HOUR = 3_600_000;
const whole = async ({ get }, query) => (await get("dora", { interval: "all", ...query })).points[0];
const deploy = ({ api }, fields) =>
  api.post("activity/deployments", { project: "shop/cart", environment: "prod-eu", sha: "a", ...fields });

it("`deployed` takes the changes since the last deployment from the checkout", async () => {
  const tenant = tenantOf(server);
  const checkout = scratchFolder();
  const git = (words, env) =>
    execFileSync("git", ["-C", checkout, "-c", "user.name=a", "-c", "user.email=a@example.com", ...words], {
      env: { ...process.env, ...env },
    });
  const commit = (hours) =>
    git(["commit", "--allow-empty", "-m", "work"], {
      GIT_COMMITTER_DATE: new Date(Date.now() - hours * HOUR).toISOString(),
    });
  const deployed = () =>
    tenant.cli("deployed", "--project", "shop/web/cart", "--environment", "production", "--git", checkout);
  assert.match((await deployed()).stderr, /no checkout with a commit/);
  git(["init", "-q"]);
  [100, 9].forEach(commit);
  assert.match((await deployed()).stdout, /last: 1\./);
  [5, 2].forEach(commit);
  assert.match((await deployed()).stdout, /last: 2\./);
  await deployed();
  const { deployments, lead_time_s } = await whole(tenant, { group: "shop" });
  assert.deepEqual([deployments, Math.round(lead_time_s / 3600)], [2, 5]);
  assert.equal((await whole(tenant, { viewer: "anonymous" })).deployments, 0);
});

it("a deployment counts in its name's tier, and marks the services that it names", async () => {
  const tenant = tenantOf(server);
  await deploy(tenant, { environment: "preprod" });
  await deploy(tenant, { sha: "failed", status: "failed" });
  await deploy(tenant, { sha: "named", services: ["API", "worker"], version: "2.0" });
  await deploy(tenant, { sha: "plain" });
  const shas = async (query) => (await tenant.get("deployments", query)).deployments.map(({ sha }) => sha);
  assert.deepEqual(
    [await shas({ tier: "staging" }), await shas({ service: "api" }), await shas({ service: "cart" })],
    [["a"], ["named"], ["plain"]],
  );
  await assert.rejects(deploy(tenant, { finished_at: "2026" }), /`finished_at` is/);
  await assert.rejects(deploy(tenant, { project: "cart" }), /group\/name/);
});

it("an incident is one, however often it is reported", async () => {
  const tenant = tenantOf(server);
  await deploy(tenant);
  await tenant.api.post("activity/incidents", { project: "shop/cart", id: 7, created_at: "now-2h" });
  assert.equal((await tenant.cli("incident", "--project", "shop/cart", "--id", "7", "--closed-at", "now")).code, 0);
  await tenant.api.post("activity/incidents", { project: "shop/cart", id: 7 });
  const { incidents, time_to_restore_s, change_failure_rate } = await whole(tenant);
  assert.deepEqual([incidents, Math.round(time_to_restore_s / 3600), change_failure_rate], [1, 2, 1]);
});

it("days are cut in the viewer's zone, and those to come don't count", async () => {
  const tenant = tenantOf(server);
  for (let day = 20; day <= 26; day++) await deploy(tenant, { finished_at: `2025-10-${day}T00:30:00+02:00` });
  const { points } = await tenant.get("dora", {
    from: "2025-10-20T00:00:00+02:00",
    to: "2025-10-27T00:00:00+01:00",
    tz: "Europe/Berlin",
    interval: "week",
  });
  assert.deepEqual(
    points.map(({ date, deployment_frequency }) => [date, deployment_frequency]),
    [["2025-10-20", 1]],
  );
  await deploy(tenant);
  assert.equal((await whole(tenant, { from: "now-12h", to: "now+6d" })).deployment_frequency, 1);
});
