// People whom a proxy has signed in, as the server sees them. tests/web/team.test.js runs a real proxy.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { startGuarded } from "../access/fixtures.js";

const SECRET = "the-secret-of-the-proxy";
const ROLES = ["staff=shop:read", "engineers=shop:member", "engineers=lab:admin"];

let server;
before(
  async () =>
    (server = await startGuarded({
      args: ["--proxy-secret", SECRET, ...ROLES.flatMap((role) => ["--proxy-role", role])],
    })),
);
after(() => server?.stop());

const asPerson = (method, path, { tenant, groups = "staff, engineers", headers, json } = {}) =>
  server.api.as({ token: undefined, tenant }).request(method, path, {
    json,
    headers: {
      "X-Proxy-Secret": SECRET,
      "X-Forwarded-Email": "ada@example.com",
      "X-Forwarded-Groups": groups,
      ...headers,
    },
  });

it("a person has the highest scope of their groups in each tenant, and only with the secret", async () => {
  const { person, tenant, scope, tenants } = (await asPerson("GET", "whoami")).body;
  assert.deepEqual([person, tenant, scope, tenants], ["ada@example.com", "shop", "member", ["shop", "lab"]]);
  const statuses = await Promise.all(
    [
      { tenant: "lab" },
      { tenant: "shop" },
      { tenant: "other" },
      { groups: "engineers2" },
      { headers: { "X-Proxy-Secret": "wrong" } },
      { headers: { "X-Proxy-Secret": "" } },
    ].map(async (options) => (await asPerson("GET", "tokens", options)).status),
  );
  assert.deepEqual(statuses, [200, 403, 403, 403, 401, 401]);
});

it("another site's page can't write with a person's cookie, not even telemetry", async () => {
  const options = { tenant: "lab", headers: { Origin: "https://other.example", "Sec-Fetch-Site": "cross-site" } };
  assert.equal((await asPerson("POST", "erase", { ...options, json: { all: true } })).status, 403);
  assert.equal((await asPerson("POST", "/api/1/store", { ...options, json: { message: "forged" } })).status, 401);
});
