// Cases small enough to work out on paper. tests/sync compares every metric with plain SQL on random data.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { scratchFolder, startServer } from "../../support/server.js";
import { tenantOf } from "../tenant.js";

const MARCH = { from: "2025-03-01", to: "2025-04-01" };

const TABLES = {
  users: `id,username,external\n1,ada,f\n2,"=cmd,""x""",f\n3,guest,t`,
  namespaces: "id,parent_id,path,visibility_level\n1,,acme,public\n2,1,pay,private\n3,,other,public",
  projects: "id,namespace_id,path,visibility_level\n1,1,site,public\n2,2,ledger,private",
  project_authorizations: "user_id,project_id,access_level\n1,2,reporter\n3,2,guest",
  work_item_types: "id,name\n1,Issue\n2,Incident",
  issues: `id,project_id,author_id,state_id,confidential,work_item_type_id,created_at,closed_at
    1,2,1,closed,t,2,2025-03-04 10:00,2025-03-04 11:00
    2,1,2,opened,f,1,2025-03-05,`,
  labels: "id,title\n1,S1\n2,S2",
  label_links: "id,label_id,target_type,target_id\n1,2,Issue,2\n2,1,Issue,2",
  environments: "id,project_id,name,tier\n1,2,prod,production\n2,2,untiered,",
  deployments: `id,project_id,environment_id,status,finished_at
    1,2,1,success,2025-03-03 12:00
    2,2,1,success,2025-03-04 12:00
    3,2,1,failed,2025-03-02 12:00
    4,2,2,success,2025-03-02 12:00`,
  merge_request_metrics: `id,merge_request_id,merged_at
    1,1,2025-03-03 11:00\n2,2,2025-03-03 10:00\n3,3,2025-03-03 09:00\n4,4,2025-03-04 02:00`,
  deployment_merge_requests: "deployment_id,merge_request_id\n1,1\n1,2\n1,3\n2,3\n2,4\n3,1",
  events: `id,project_id,author_id,action,target_type,target_id,created_at
    1,1,2,pushed,,,2025-03-29 22:59
    2,1,2,pushed,,,2025-03-30 21:59
    3,2,2,pushed,,,2025-03-30 22:00
    4,2,1,created,Issue,1,2025-03-04 10:00`,
};

let server, acme;

async function filledTenant() {
  const tenant = tenantOf(server);
  for (const [table, text] of Object.entries(TABLES)) assert.equal((await tenant.csv(table, text)).status, 200, table);
  return tenant;
}

before(async () => {
  server = await startServer();
  acme = await filledTenant();
});
after(() => server.stop());

const totals = async (tenant, query) =>
  Object.fromEntries(
    (await tenant.get("contributions", { ...MARCH, ...query })).users.map((u) => [u.user_id, u.total]),
  );

test("rights and the group tree hold from the next query on", async () => {
  const tenant = await filledTenant();
  assert.deepEqual(await totals(tenant, { group: "Acme", viewer: "ada" }), { 1: 1, 2: 3 });
  assert.deepEqual(await totals(tenant, { group: "acme", viewer: "guest" }), { 2: 2 });
  assert.deepEqual(await totals(tenant, { group: "acme", viewer: "anonymous" }), { 2: 2 });
  await tenant.put("project_authorizations", [{ user_id: 1, project_id: 2, operation: "delete" }]);
  assert.deepEqual(await totals(tenant, { group: "acme", viewer: "ada" }), { 2: 2 });
  await tenant.put("namespaces", [{ id: 2, parent_id: 3, path: "pay", visibility_level: 0 }]);
  assert.deepEqual(await totals(tenant, { group: "acme" }), { 2: 2 });
  assert.deepEqual(await totals(tenant, { project: "other/pay/ledger" }), { 1: 1, 2: 1 });
});

test("a viewer can't tell a hidden project from an absent one", async () => {
  for (const project of ["acme/pay/ledger", "acme/nothing"]) {
    assert.deepEqual(await totals(acme, { project, viewer: "anonymous" }), {});
  }
  await assert.rejects(totals(acme, { project: "acme/nothing" }), /404.*no `project`/);
  const paths = async (query) => (await acme.get("projects", query)).projects.map(({ path }) => path);
  assert.deepEqual(await paths({ viewer: "anonymous" }), ["acme/site"]);
  assert.deepEqual(await paths({ q: "LEDG" }), ["acme/pay/ledger"]);
});

test("the calendar's days are local, across a change of the clocks", async () => {
  const { days } = await acme.get("calendar", { user: 2, tz: "Europe/Berlin", to: "2025-03-31T12:00:00Z" });
  assert.equal(days.length, 365);
  assert.deepEqual(days.slice(-4), [
    { date: "2025-03-28", count: 0 },
    { date: "2025-03-29", count: 1 },
    { date: "2025-03-30", count: 1 },
    { date: "2025-03-31", count: 1 },
  ]);
  await assert.rejects(acme.get("calendar", { user: 2, tz: "Mars/Olympus" }), /400.*no time zone/);
});

test("DORA takes the median of single changes, and needs a reporter", async () => {
  const point = async (viewer) => (await acme.get("dora", { ...MARCH, group: 1, interval: "all", viewer })).points[0];
  // The changes took 1, 2, 3 and 10 hours. The median of the two days' medians would be 6.
  assert.deepEqual(await point("ada"), {
    date: "2025-03-01",
    deployments: 2,
    deployment_frequency: 2 / 31,
    lead_time_s: 2.5 * 3600,
    time_to_restore_s: 3600,
    incidents: 1,
    change_failure_rate: 0.5,
  });
  const hidden = await point("guest");
  assert.deepEqual([hidden.deployments, hidden.lead_time_s, hidden.change_failure_rate], [0, null, null]);
});

test("deployments are found by the service that their project is named as", async () => {
  const ids = async (service) => (await acme.get("deployments", { ...MARCH, service })).deployments.map(({ id }) => id);
  assert.deepEqual(await ids("Ledger"), [2, 1]);
  assert.deepEqual(await ids("site"), []);
});

const INSIGHTS = `
.only: &only
  projects: { only: [acme/site] }
health:
  title: Health
  charts:
    - title: Open issues
      <<: *only
      type: stacked-bar
      query:
        data_source: issuables
        params: { issuable_type: issue, collection_labels: [S1, S2], group_by: week, period_limit: 2 }
    - title: Lead time
      type: line
      query:
        data_source: dora
        params: { metric: lead_time_for_changes, group_by: month, period_limit: 2 }
`;

test("Insights reads anchors, both data sources and projects.only", async () => {
  const { reports } = (await acme.insights(INSIGHTS, { group: 1, to: "2025-03-10" })).body;
  assert.deepEqual(
    reports.map(({ key, charts }) => [
      key,
      charts.map(({ periods, series }) => [periods, series.map((s) => s.values)]),
    ]),
    [
      [
        "health",
        [
          [
            ["2025-03-03", "2025-03-10"],
            [
              [1, 0],
              [0, 0],
              [0, 0],
            ],
          ],
          [["2025-02-01", "2025-03-01"], [[null, 9000]]],
        ],
      ],
    ],
  );
});

test("a mistake in insights.yml is named with its line", async () => {
  const warningOf = async (...change) =>
    Object.values((await acme.insights(INSIGHTS.replace(...change))).body.warnings[0]).join(" ");
  assert.match(await warningOf("stacked-bar", "donut"), /^9 .*type is 'donut'/);
  assert.match(await warningOf("period_limit: 2", "period_limit: 0"), /^12 .*period_limit is '0'/);
  const mistakes = [
    ["a:\n  charts: [{ type: donut }]", /^line 2: type is 'donut'/],
    [INSIGHTS.replace("*only", "*nothing"), /^line 8, column \d+: this is not YAML/],
    ["loop: &loop\n  <<: *loop", /merges more than 100 mappings/],
    ["[".repeat(100_000), /not YAML/],
  ];
  for (const [yaml, message] of mistakes) assert.match((await acme.insights(yaml)).body.error.message, message);
});

test("the commands print tables, CSV and JSON", async () => {
  const window = ["--from", MARCH.from, "--to", MARCH.to];
  const output = async (...words) => {
    const { code, stdout, stderr } = await acme.cli(...words);
    assert.equal(code, 0, stderr);
    if (!words.includes("--json")) assert.match(stderr, /^Data as of 2\d{3}-/);
    return stdout;
  };
  const csv = await output("contributions", "--group", "acme", "--csv", ...window);
  assert.deepEqual(csv.split("\n").slice(1), [`2,"'=cmd,""x""",3,0,0,0,0,0,0,3`, "1,ada,0,1,0,0,0,0,0,1", ""]);
  assert.match(await output("dora", "--interval", "all", ...window), /2025-03-01 +2 +0.06 +2.5 h +1 +1.0 h +50.0%/);
  assert.match(await output("deployments", ...window), /2025-03-04 12:00:00 +acme\/pay\/ledger +prod +3 4/);
  assert.match(await output("calendar", "--user", "2", "--to", MARCH.to, "--csv"), /^2025-03-30,2$/m);
  const { events } = JSON.parse(await output("feed", "--user", "ada,2", "--json"));
  assert.equal(events.map(({ id }) => id).join(), "3,2,1,4");

  const file = join(scratchFolder(), "insights.yml");
  writeFileSync(file, INSIGHTS);
  assert.match(await output("insights", file, "--to", "2025-03-10"), /Health: Lead time[^]*2025-03-01 +2.5 h/);
  assert.match(await output("insights", file, "--to", "2025-03-10", "--csv"), /^health,Open issues,S1,2025-03-03,1$/m);
  assert.equal((await acme.cli("dora", "--interval", "year")).code, 2);
});

test("rows of a worker that arrive late or twice change nothing", async () => {
  const tenant = tenantOf(server);
  const versions = [];
  while (versions.length < 3) versions.push((await tenant.get("sync")).version);
  const event = (id, project_id) => ({ id, project_id, author_id: 1, action: 5, created_at: "2025-03-02" });
  await tenant.put("events", [event(1, 2), { id: 2, operation: "delete" }], { version: versions[1] });
  await tenant.put("events", [event(1, 1), event(2, 1)], { version: versions[0] });
  await tenant.put("events", [event(1, 2)], { version: versions[1] });
  const stored = async () => (await tenant.get("feed", { user: 1 })).events.map((e) => [e.id, e.project_id]);
  assert.deepEqual(await stored(), [[1, 2]]);

  await tenant.api.post("activity/sync/sweep/events", {}, { version: versions[2] });
  await tenant.put("events", [event(3, 1)], { version: versions[1] });
  assert.deepEqual(await stored(), []);

  const replaces = (await tenant.get("sync")).checkpoint_version;
  const report = (checkpoint, version) =>
    tenant.api.post("activity/sync", { checkpoint, pending: {} }, { version, replaces });
  await report("newer", versions[2]);
  await assert.rejects(report("older", versions[1]), /checkpoint has changed/);
});
