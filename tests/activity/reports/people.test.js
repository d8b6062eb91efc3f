// The rules on projects' features are checked against plain SQL in ../../sync.

import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { startServer } from "../../support/server.js";
import { tenantOf } from "../tenant.js";

let server;
before(async () => (server = await startServer()));
after(() => server?.stop());

async function company() {
  const tenant = tenantOf(server);
  await tenant.csv("users", "id,username,external\n1,ada,false\n2,grace,false");
  await tenant.csv(
    "namespaces",
    "id,path,visibility_level,type,owner_id\n1,ada,20,User,1\n2,shop,20,Group,1\n3,notes,0,Project,",
  );
  await tenant.csv("projects", "id,namespace_id,path,visibility_level\n1,1,notes,0");
  await tenant.csv("events", "id,project_id,author_id,action,created_at\n1,1,2,pushed,2025-01-01");
  return tenant;
}

it("a person's namespace is no group, and loses their name when they are erased", async () => {
  const tenant = await company();
  const paths = async () =>
    Object.values({ ...(await tenant.get("projects")), meta: [] })
      .flat()
      .map(({ path }) => path);
  assert.deepEqual(await paths(), ["shop", "ada/notes"]);
  await tenant.cli("erase", "--activity-user", "1");
  assert.deepEqual(await paths(), ["shop", "erased-1/notes"]);
  await tenant.csv("namespaces", "id,path,visibility_level,type,owner_id\n1,ada,20,User,1");
  assert.deepEqual(await paths(), ["shop", "erased-1/notes"]);
});

it("a guest sees no pushes, the highest authorization of a file counts, and a viewer must exist", async () => {
  const tenant = await company();
  const seen = async (...levels) => {
    await tenant.put(
      "project_authorizations",
      levels.map((access_level) => ({ user_id: 1, project_id: 1, access_level })),
    );
    return (await tenant.get("feed", { user: 2, viewer: 1 })).events.length;
  };
  assert.deepEqual([await seen(30, 10), await seen(10)], [1, 0]);
  assert.equal((await tenant.get("users", { viewer: 1 })).meta.viewer, "ada");
  await assert.rejects(tenant.get("users", { viewer: 99 }), /404.*no such user/);
});
