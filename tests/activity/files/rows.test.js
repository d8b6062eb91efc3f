import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startServer } from "../../support/server.js";
import { tenantOf } from "../tenant.js";

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

const CLEAN = `id,project_id,author_id,action,target_type,target_id,created_at
1,7,3,5,,,2025-03-31T12:05:00Z
2,7,3,1,Issue,40,2025-04-01T00:00:00Z
`;
const EXPECTED = [
  [2, "2025-04-01T00:00:00.000000000Z", 7, 1, "Issue", 40],
  [1, "2025-03-31T12:05:00.000000000Z", 7, 5, null, null],
];

async function feedOf(tenant) {
  const { events } = await tenant.get("feed", { user: 3 });
  return events.map((e) => [e.id, e.time, e.project_id, e.action, e.target_type, e.target_id]);
}

const FORMS = {
  "a BOM, CRLF, semicolons, a title and empty rows": `\ufeffEvents\r\n\r\n${CLEAN.replaceAll(",", ";").replaceAll("\n", "\r\n;;;;;;\r\n")}`,
  "tabs, with psql's NULL": CLEAN.replace(",,,", ",\\N,\\N,").replaceAll(",", "\t"),
  "psql's aligned table": ` id | project_id | author_id | action | target_type | target_id |       created_at
----+------------+-----------+--------+-------------+-----------+------------------------
  1 |          7 |         3 |      5 |             |           | 2025-03-31 14:05:00+02
  2 |          7 |         3 |      1 | Issue       |        40 | 2025-04-01 05:30:00+05:30
(2 rows)
`,
  "a spreadsheet's headings, names for codes, and further columns": `Created At,"ID",Project ID,Author-ID,Action,Target Type,Target ID,Remark
2025/3/31 12:05,1,7,3,Pushed,NULL,NULL,"two
lines, and ""quotes"""
2025-04-01,2,7.0,3,created,ISSUE,40.0,`,
};
for (const [form, text] of Object.entries(FORMS)) {
  test(`CSV with ${form}`, async () => {
    const tenant = tenantOf(server);
    assert.equal((await tenant.csv("events", text)).body.rows, 2);
    assert.deepEqual(await feedOf(tenant), EXPECTED);
  });
}

test("a headerless export with Unix seconds and 0 for NULL", async () => {
  const tenant = tenantOf(server);
  const columns = "project_id,author_id,target_id,created_at,updated_at,action,target_type,group_id,fingerprint,id";
  await tenant.csv("events", "7,3,0,1743422700,1743422700,5,,0,,1\n7,3,40,1743465600,0,1,Issue,0,0,2\n", { columns });
  assert.deepEqual(await feedOf(tenant), EXPECTED);
});

test("rows are upserted by key, move with their columns, and are deleted by their operation", async () => {
  const tenant = tenantOf(server);
  await tenant.csv("events", CLEAN);
  await tenant.csv("events", CLEAN);
  const moved = { id: 1, project_id: 8, author_id: 3, action: 5, created_at: "2020-01-01T00:00:00.5Z" };
  await tenant.put("events", [{ ...moved, author_id: 4 }, moved, { id: 2, operation: "delete" }]);
  assert.deepEqual(await feedOf(tenant), [[1, "2020-01-01T00:00:00.500000000Z", 8, 5, null, null]]);
  await tenant.csv("events", CLEAN);
  assert.deepEqual(await feedOf(tenant), EXPECTED);
  assert.deepEqual(await feedOf(tenantOf(server)), []);
});

test("a bad row is named by line and column, and the file changes nothing", async () => {
  const tenant = tenantOf(server);
  const refusals = {
    "3,7,3,5,,,01/02/2025": /^line 4, column created_at: '01\/02\/2025' is not a time.*year first/,
    "3,7,3,5,,,45747": /^line 4, column created_at/,
    "3,7,3,5,,,2025-02-30": /^line 4, column created_at/,
    "3,1.000,3,5,,,2025-01-01": /^line 4, column project_id: '1.000' is not a whole number/,
    "3,7,,5,,,2025-01-01": /^line 4, column author_id: it needs a value/,
    "3,7,3,shoved,,,2025-01-01": /^line 4, column action: .* one of created, updated/,
    "3,7,3,1,Issue.,1,2025-01-01": /^line 4, column target_type: 'Issue.' is not the name of a class/,
    "3,7,3": /^line 4, column action: the row ends before it/,
    "3,7,3,5,,,2025-01-01,extra": /^line 4, column 8: 8 fields for 7 columns/,
    '3,7,3,5,"Issue,,2025-01-01': /^line 4, column 5: the quote is never closed/,
  };
  for (const [row, message] of Object.entries(refusals)) {
    const { status, body } = await tenant.csv("events", CLEAN + row);
    assert.equal(status, 400, row);
    assert.match(body.error.message, message);
  }
  assert.match(
    (await tenant.csv("events", "id,action\n1,5")).body.error.message,
    /line 2, column author_id: .*missing/,
  );
  assert.match((await tenant.csv("events", "1,7,3")).body.error.message, /no header names the column id/);
  assert.match((await tenant.csv("users", Buffer.from("id,username,external\n1,Zo\xeb,f", "latin1"))).text, /UTF-8/);
  assert.equal((await tenant.csv("commits", CLEAN)).status, 404);
  await assert.rejects(tenant.put("events", [{ id: 1, operation: "delete" }, [1]]), /line 2: each line must be one/);
  assert.deepEqual(await feedOf(tenant), []);
  assert.equal((await tenant.get("status")).meta.synced_at, null);
});
