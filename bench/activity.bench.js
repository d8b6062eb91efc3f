import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Session, startPostgres } from "../tests/support/postgres.js";
import { succeed } from "../tests/support/server.js";
import { cpuSeconds, diskBytes, percentile, secondsFor, settle, timeCalls } from "./support/measure.js";
import { DAY } from "./support/queries.js";

export const about = "10M events beside an indexed PostgreSQL: the copy, disk, queries and the trigger's cost";

const END = Date.UTC(2026, 0, 15);
const ZONE = "Europe/Berlin";

/** It holds all its data in memory, as Spanfold does through the page cache. */
const SETTINGS = {
  shared_buffers: "3GB",
  work_mem: "64MB",
  maintenance_work_mem: "1GB",
  random_page_cost: 1.1,
  jit: "off",
  wal_level: "minimal",
  max_wal_senders: 0,
  max_wal_size: "4GB",
  synchronous_commit: "off",
};

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const iso = (time) => new Date(time).toISOString();

const contributionsSql = ({ group, from, to }) => `
  WITH RECURSIVE tree AS (SELECT ${group}::bigint AS id UNION SELECT n.id FROM namespaces n JOIN tree ON parent_id = tree.id)
  SELECT author_id AS user_id, (SELECT username FROM users WHERE id = author_id),
         count(*) FILTER (WHERE action = 5) AS pushes,
         count(*) FILTER (WHERE action = 1 AND target_type = 'Issue') AS issues_created,
         count(*) FILTER (WHERE action = 3 AND target_type = 'Issue') AS issues_closed,
         count(*) FILTER (WHERE action = 1 AND target_type = 'MergeRequest') AS merge_requests_created,
         count(*) FILTER (WHERE action = 7) AS merge_requests_merged,
         count(*) FILTER (WHERE action = 3 AND target_type = 'MergeRequest') AS merge_requests_closed,
         count(*) FILTER (WHERE action = 12) AS merge_requests_approved,
         count(*) AS total
  FROM events
  WHERE project_id IN (SELECT id FROM projects WHERE namespace_id IN (TABLE tree))
    AND created_at >= '${from}' AND created_at < '${to}' AND action IN (1, 3, 5, 7, 12)
  GROUP BY author_id ORDER BY total DESC, user_id`;

const calendarSql = ({ user, to }) => `
  SELECT (created_at AT TIME ZONE '${ZONE}')::date AS date, count(*) FROM events
  WHERE author_id = ${user} AND action IN (1, 3, 5, 6, 7, 12) AND created_at < '${to}'
    AND created_at >= ((timestamptz '${to}' AT TIME ZONE '${ZONE}')::date - 364)::timestamp AT TIME ZONE '${ZONE}'
  GROUP BY 1 ORDER BY 1`;

/** Times both sides on the same questions, whose answers must agree. */
async function compare(report, name, count, gain, { ours, theirs }) {
  const [answers, expected] = [[], []];
  const spanfold = await timeCalls(count, async (i) => answers.push(await ours(i)));
  const postgres = await timeCalls(count, async (i) => expected.push(await theirs(i)));
  assert.deepEqual(answers, expected);
  report.add(name, spanfold);
  report.compare(name, spanfold, "PostgreSQL", postgres, gain);
}

async function measureQueries(report, api, session) {
  for (const [share, group] of Object.entries({ all: 1, "30% of": 2 })) {
    const year = (i) => ({ group, from: iso(END - (365 + i * 1.37) * DAY), to: iso(END - i * 1.37 * DAY) });
    await compare(report, `A year's contributions to ${share} projects`, 7, 20, {
      ours: async (i) => (await api.get("activity/contributions", year(i))).users,
      theirs: (i) => session.rows(contributionsSql(year(i))),
    });
  }
  for (const [who, first] of Object.entries({ "a busy user": 1, "a median user": 2500 })) {
    const query = (i) => ({ user: first + i, tz: ZONE, to: iso(END) });
    await compare(report, `The calendar of ${who}`, 40, 1, {
      ours: async (i) => (await api.get("activity/calendar", query(i))).days.filter(({ count }) => count > 0),
      theirs: (i) => session.rows(calendarSql(query(i))),
    });
  }
}

/** The median of five rounds of single-row inserts, in microseconds each, without a client or a commit. */
async function insertCost(session) {
  const inserts = 10_000;
  const rounds = [];
  while (rounds.length < 5) {
    const began = performance.now();
    await session.run(`BEGIN; DO $$ DECLARE last bigint = max(id) FROM events; BEGIN FOR i IN 1..${inserts} LOOP
      INSERT INTO events VALUES (last + i, 1 + i % 2000, NULL, 1 + i % 5000, 5, NULL, NULL, NULL, now(), now());
    END LOOP; END $$; COMMIT`);
    rounds.push(((performance.now() - began) * 1000) / inserts);
  }
  return percentile(rounds, 0.5);
}

export async function run({ scale, report, serve }) {
  const events = Math.round(10e6 * scale);
  const postgres = await startPostgres(SETTINGS);
  const session = new Session(postgres.dsn());
  await session.run(`\\set events ${events}\n\\set end ${iso(END)}\n${read("../tests/sync/gitlab.sql")}`);
  await session.run(read("support/activity.sql"));

  const server = await serve();
  const sync = (...words) => secondsFor(() => succeed(server.cli(["sync", ...words, "--postgres", postgres.dsn()])));
  await sync("install");
  report.add("The first copy", events / (await sync("run", "--once")), "rows a second", { atLeast: 200_000 });
  // A month is merged once it has rested for ten seconds.
  await sleep(12_000);
  await settle(server.pid);
  report.add("The first copy, merges included", events / cpuSeconds(server.pid), "rows per CPU-second of the server");

  const ours = diskBytes(server.data);
  const theirs = Number(await session.run("SELECT pg_database_size('postgres')"));
  report.add("Disk", ours / events, "bytes an event");
  report.add("Disk, PostgreSQL with its indexes", theirs / events, "bytes an event");
  report.add("Disk, gain", theirs / ours, "times", { atLeast: 10 });
  await measureQueries(report, server.api, session);

  const watched = await insertCost(session);
  report.add("Following: 50,000 changes, from the worker's start", await sync("run", "--once"), "s");
  await sync("uninstall");
  const bare = await insertCost(session);
  report.add("An insert without the trigger", bare, "µs");
  report.add("What the trigger adds", watched - bare, "µs");
  await Promise.all([server.stop(), session.close().then(() => postgres.crash())]);
}
