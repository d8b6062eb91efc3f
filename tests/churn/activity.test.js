// Random questions about activity against plain SQL in PostgreSQL. Two tenants share the store's parts, and take
// turns to be written to and synced while the other is asked. scripts/soak asks many more.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Session, startPostgres } from "../support/postgres.js";
import { run, startServer } from "../support/server.js";
import { assertSameInsights, assertSameList } from "../sync/agreement.js";
import { application, END, START } from "../sync/application.js";
import { iso } from "./filters.js";
import { DAY } from "./tenant.js";

const QUESTIONS = Number(process.env.SOAK_QUESTIONS ?? 30);
const QUESTIONS_A_CHANGE = 15;
const ZONES = ["UTC", "America/Santiago", "Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Kiritimati"];

/** A route and its query. */
function anyQuestion({ pick, upTo }) {
  const anyTime = () => {
    const time = START + upTo(END - START);
    return time - (time % pick(1, 1, DAY));
  };
  const [first, last] = [anyTime(), anyTime()].sort((a, b) => a - b);
  const [from, to] = [iso(first), iso(last + DAY)];
  const viewer = pick({}, { viewer: "anonymous" }, { viewer: upTo(10) }, { viewer: upTo(10) });
  const scope = pick({}, { group: upTo(6) }, { group: upTo(2) }, { project: upTo(8) });
  const tier = pick({}, { tier: "staging" });
  return pick(
    ["contributions", { ...viewer, ...scope, from, to }],
    ["calendar", { ...viewer, user: upTo(10), tz: pick(...ZONES), to }],
    ["feed", { ...viewer, user: [upTo(10), upTo(10)], limit: pick(200, 1000) }],
    ["dora", { ...viewer, ...scope, ...tier, from, to, interval: pick("week", "month", "all") }],
    ["deployments", { ...viewer, ...scope, ...tier, from, to, limit: pick(20, 100) }],
    ["insights", { ...viewer, ...scope, to: iso(last + 1) }],
  );
}

async function startTenant(name, postgres, server, app) {
  await postgres.run(`CREATE DATABASE ${name}`);
  const session = new Session(postgres.dsn(name));
  const api = server.api.as({ tenant: name });
  const sync = async (...words) => {
    const target = ["--postgres", postgres.dsn(name), "--url", server.url, "--tenant", name];
    const { code, stderr } = await run(["sync", ...words, ...target]);
    assert.equal(code, 0, stderr);
  };
  await session.run(`${readFileSync(new URL("../sync/gitlab.sql", import.meta.url))}${app.fill()}; ANALYZE`);
  await sync("install");
  await sync("run", "--once");
  return {
    async change() {
      await session.run(app.writes(40));
      await sync("run", "--once");
    },
    async ask(count) {
      for (const [route, query] of Array.from({ length: count }, () => anyQuestion(app)))
        await (route === "insights"
          ? assertSameInsights(api, session, query)
          : assertSameList(api, session, route, query));
    },
    close: () => session.close(),
  };
}

test("every answer about activity is PostgreSQL's while rows are written and synced", async (t) => {
  const [postgres, server] = await Promise.all([startPostgres(), startServer()]);
  t.after(() => Promise.all([postgres.crash(), server.stop()]));
  const tenants = await Promise.all(["a", "b"].map((name, i) => startTenant(name, postgres, server, application(i))));
  t.after(() => Promise.all(tenants.map((tenant) => tenant.close())));

  let asked = 0;
  for (; asked < QUESTIONS; asked += QUESTIONS_A_CHANGE) {
    const [changing, resting] = tenants.reverse();
    await Promise.all([changing.change(), resting.ask(QUESTIONS_A_CHANGE)]);
  }
  t.diagnostic(`${asked} questions and ${asked / QUESTIONS_A_CHANGE} changes`);
});
