import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { startServer } from "../../support/server.js";
import { tenantOf } from "../tenant.js";

let server;
before(async () => (server = await startServer()));
after(() => server?.stop());

it("Insights warns of all that has no effect, by line, and draws what it can", async () => {
  const { body } = await tenantOf(server).insights(`bugs:
  charts:
    - type: pie
      group_by: month
      projects: { only: [shop/gone] }
      query: { issuable_type: issue, issuable_state: open, filter_label: bug }
    - { type: bar, query: { issuable_type: epic } }
    - { type: bar, query: { data_source: dora, params: { metrics: change_failure_rate } } }
bugs: { charts: [] }`);
  const expected = [
    /^4 .group_by. has no effect/,
    /^5 there is no project/,
    /^6 .filter_label./,
    /^7 this chart is left out: issuable_type/,
    /^8 .metrics./,
    /^9 .bugs. is given twice/,
  ];
  assert.equal(body.warnings.length, expected.length);
  body.warnings.forEach(({ line, message }, i) => assert.match(`${line} ${message}`, expected[i]));
  assert.deepEqual(
    body.reports[0].charts.map(({ warnings }) => warnings.length),
    [3, 1],
  );
});

it("Insights refuses a file that isn't UTF-8", async () => {
  assert.match(
    (await tenantOf(server).insights(Buffer.from("a:\n  title: Qualité", "latin1"))).text,
    /line 2: .*save the file as UTF-8/,
  );
});

it("a date may name its month, and a year alone is no time", async () => {
  const tenant = tenantOf(server);
  const upload = (created_at) => tenant.put("events", [{ id: 1, author_id: 1, action: 5, created_at }]);
  for (const text of ["1 Dec 2025", "01-DEC-2025", "December 1st, 2025", "Mon, 01 Dec 2025 02:00:00 +0200"]) {
    await upload(text);
    assert.equal((await tenant.get("feed", { user: 1 })).events[0].time, "2025-12-01T00:00:00.000000000Z", text);
  }
  for (const text of ["2025", "202512", "31 Feb 2025", "1 Dez 2025", "1/12/2025"])
    await assert.rejects(upload(text), /is not a time/, text);
});
