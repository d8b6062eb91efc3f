import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../support/ports.js";
import { program, Session, startPostgres } from "../support/postgres.js";
import { launch, run, scratchFolder, startServer, until } from "../support/server.js";
import { assertSameCounts, assertSameMetrics } from "./agreement.js";
import { application } from "./application.js";

let postgres, server;
before(async () => {
  [postgres, server] = await Promise.all([startPostgres(), startServer()]);
  await postgres.run("CREATE DATABASE gitlab");
  await postgres.run(readFileSync(new URL("gitlab.sql", import.meta.url)) + application(0).fill(), "gitlab");
  // Otherwise a deleted event might be older than all that are left, and pass for pruned.
  await postgres.run("UPDATE events SET id = 4000, created_at = '2023-01-01' WHERE id = 2500", "gitlab");
});
after(() => Promise.all([postgres.crash(), server.stop()]));

let databases = 0;

/** A filled database, and a tenant to sync it to. */
async function setUp(t, { install = true, url = server.url } = {}) {
  const name = `gitlab${++databases}`;
  await postgres.run(`CREATE DATABASE ${name} TEMPLATE gitlab`);
  const dsn = postgres.dsn(name);
  const args = (...words) => ["sync", ...words, "--url", url, "--tenant", name];
  const attempt = (...words) => run([...args(...words), ...(words.includes("--postgres") ? [] : ["--postgres", dsn])]);
  const sync = async (...words) => {
    const result = await attempt(...words);
    assert.equal(result.code, 0, result.stderr);
    return result;
  };
  const refusal = async (...words) => {
    const result = await attempt(...words);
    assert.equal(result.code, 1, result.stderr);
    return result.stderr;
  };
  const follow = (...flags) => {
    const worker = launch([...args("run", "--poll", "50ms", ...flags), "--postgres", dsn]);
    t.after(() => worker.child.kill("SIGKILL"));
    return worker;
  };
  const connect = (user) => {
    const session = new Session(postgres.dsn(name, user));
    t.after(() => session.close());
    return session;
  };
  const api = server.api.as({ tenant: name });
  const stored = async (table) => (await api.get("activity/status")).tables.find((each) => each.name === table).rows;
  if (install) await sync("install");
  return { name, dsn, sync, refusal, follow, connect, api, stored, session: connect() };
}

const push = (id, time = "now()") =>
  `INSERT INTO events (id, project_id, author_id, action, created_at) VALUES (${id}, 1, 1, 5, ${time})`;
const pending = async (session) =>
  Number(await session.run("SELECT count(*) FROM spanfold_sync.stream WHERE NOT synced"));

test("every metric equals plain SQL after random writes, while all three programs are killed", async (t) => {
  const args = ["--listen", `127.0.0.1:${await freePort()}`];
  let own = await startServer({ args });
  t.after(() => own.stop());
  const { name, sync, follow, connect } = await setUp(t, { url: own.url });
  const api = own.api.as({ tenant: name });
  const app = application(1);
  let [session, late] = [connect(), connect()];
  const startWorker = () => follow("--batch", "600", "--slide", "200ms");
  const workers = [startWorker(), startWorker()];
  const mark = () => session.run("TABLE spanfold_sync.position");

  await late.run("BEGIN");
  for (let step = 1; step <= 13; ++step) {
    const earlier = await mark();
    await late.run(app.lateWrites());
    await session.run(app.writes(40));
    if (step === 9) await session.run("DELETE FROM users WHERE id = 10");
    if (step % 3 === 0) {
      // A batch with higher ids has been synced by now.
      await until(async () => (await mark()) !== earlier, "a batch");
      await late.run(`${app.pick("COMMIT", "COMMIT", "ROLLBACK")}; BEGIN`);
    } else {
      await sleep(app.upTo(300));
    }
    if (step === 4 || step === 11) {
      await own.kill();
      own = await startServer({ args, data: own.data });
    } else if (step === 7) {
      await postgres.crash();
      await postgres.start();
      [session, late] = [connect(), connect()];
      await late.run("BEGIN");
    } else {
      const victim = app.pick(0, 1);
      workers[victim].child.kill("SIGKILL");
      const { signal, stderr } = await workers[victim].exited;
      assert.equal(signal, "SIGKILL", stderr);
      assert.doesNotMatch(stderr, /copying again/);
      workers[victim] = startWorker();
    }
  }
  await late.run("COMMIT");
  assert.doesNotMatch((await sync("run", "--once")).stderr, /copying again/);
  await assertSameCounts(api, session);
  await assertSameMetrics(api, session, [undefined, "anonymous", 1, 3, 5, 10]);
});

test("a copy resumes where it was killed, and shows as unfinished until then", async (t) => {
  const { sync, follow, api, session } = await setUp(t);
  const worker = follow("--batch", "300");
  const copying = async () => (await api.get("activity/sync")).checkpoint?.copies[0];
  // The lock holds the worker up between two of its steps.
  const blocker = "SELECT pg_advisory_lock(x'7370616e666f6c64'::bigint)";
  await until(async () => {
    await session.run(`SELECT pg_advisory_unlock_all(); ${blocker}`);
    const copy = await copying();
    return copy?.table === "events" && copy.rows > 0;
  });
  worker.child.kill("SIGKILL");
  assert.equal((await api.get("activity/status")).meta.synced_at, null);
  await session.run("SELECT pg_advisory_unlock_all()");

  const { stderr } = await sync("run", "--once");
  assert.match(stderr, /copied 2,500 rows of events/);
  assert.doesNotMatch(stderr, /of users/);
  await assertSameCounts(api, session);
  assert.ok((await api.get("activity/status")).meta.synced_at);
});

test("synced partitions are dropped, but never one that an open transaction wrote to", async (t) => {
  const { follow, connect, session, stored } = await setUp(t);
  const late = connect();
  await late.run(`BEGIN; ${push(5000)}`);
  const worker = follow("--slide", "10ms");
  const size = (slot) => session.run(`SELECT pg_relation_size('spanfold_sync.stream_${slot}')`).then(Number);
  await until(async () => (await session.run("SELECT last_value FROM spanfold_sync.slot")) === "1");
  await session.run(push(5001));
  await until(async () => (await stored("events")) === 2501 && (await size(1)) === 0);
  assert.ok((await size(0)) > 0);

  await late.run("COMMIT");
  await until(async () => (await size(0)) === 0);
  assert.equal(await stored("events"), 2502);
  worker.child.kill("SIGTERM");
  assert.equal((await worker.exited).code, 0);
});

test("the triggers survive changed columns and need no grants; a truncation and a gap are repaired", async (t) => {
  const { sync, refusal, connect, api, session } = await setUp(t);
  await sync("run", "--once");
  await session.run(`CREATE ROLE application LOGIN; GRANT INSERT ON events TO application; ${push(5000)}`);
  await session.run(`ALTER TABLE events ADD COLUMN imported_from int, DROP COLUMN updated_at; ${push(5001)}`);
  await connect("application").run(push(5002));
  await session.run("TRUNCATE label_links; INSERT INTO label_links VALUES (3, 1, 'Issue', 1)");
  const status = JSON.parse((await sync("status", "--json")).stdout);
  assert.equal(status.tables.find(({ name }) => name === "events").pending, 3);
  assert.match((await sync("status")).stdout, /events +2500 +3 +\d{4}-[^]*oldest pending change/);
  await sync("run", "--once");
  await assertSameCounts(api, session);

  await session.run("ALTER TABLE issues DISABLE TRIGGER spanfold_sync; DELETE FROM issues WHERE id < 50");
  assert.match(await refusal("run"), /the triggers on issues are missing or disabled/);
  await sync("install");
  assert.match((await sync("run", "--once")).stderr, /copying again[^]*of issues, and deleted 49/);
  await assertSameCounts(api, session);
});

test("a store that was restored from an older state is copied again", async (t) => {
  const args = ["--listen", `127.0.0.1:${await freePort()}`];
  let own = await startServer({ args, cluster: null });
  t.after(() => own.stop());
  const { name, sync, session } = await setUp(t, { url: own.url });
  await sync("run", "--once");
  await own.stop();
  const older = scratchFolder();
  cpSync(own.data, older, { recursive: true, verbatimSymlinks: true });
  own = await startServer({ args, cluster: null, data: own.data });
  await session.run("DELETE FROM events WHERE id <= 100");
  await sync("run", "--once");
  await own.stop();

  own = await startServer({ args, cluster: null, data: older });
  assert.match((await sync("run", "--once")).stderr, /copying again/);
  await assertSameCounts(own.api.as({ tenant: name }), session);
});

test("--keep-pruned keeps old events through deletes and later copies, but not a deleted user's", async (t) => {
  const { sync, session, stored } = await setUp(t);
  await session.run(`${push(5000)}; ${push(5001, "now() - interval '29 days'")}`);
  await sync("run", "--once", "--keep-pruned");
  const ofUser = Number(await session.run("SELECT count(*) FROM events WHERE author_id = 4"));
  await session.run("DELETE FROM events");
  await sync("run", "--once", "--keep-pruned");
  assert.equal(await stored("events"), 2500);

  await session.run("DELETE FROM users WHERE id = 4");
  await sync("run", "--once", "--copy-again");
  assert.equal(await stored("events"), 2500 - ofUser);
});

test("a deleted user's events leave the store, and no later sync brings an erased user back", async (t) => {
  const { name, sync, api, session } = await setUp(t);
  const erase = async (...words) =>
    JSON.parse((await server.cli(["erase", "--json", "--tenant", name, ...words])).stdout);
  const authored = async (user) => Object.values((await erase("--activity-user", user, "--dry-run")).rows);
  await sync("run", "--once");
  assert.ok([...(await authored("1")), ...(await authored("2"))].every((count) => count > 0));

  await erase("--activity-user", "1");
  await session.run(`DELETE FROM users WHERE id = 2; ${push(5000)}; UPDATE issues SET author_id = 1`);
  await sync("run", "--once");
  assert.deepEqual((await api.get("activity/feed", { user: [1, 2] })).events, []);
  await until(async () => (await authored("2")).every((count) => count === 0));

  await erase("--all");
  await sync("run", "--once");
  assert.deepEqual(await authored("1"), [0, 0, 0]);
  const { users } = await api.get("activity/users");
  assert.deepEqual(new Set(users.map(({ id }) => id)), new Set([3, 4, 5, 6, 7, 8, 9, 10]));
});

test("--snapshot copies a read-only replica, and again with its changes", async (t) => {
  const { name, sync, refusal, api, session } = await setUp(t, { install: false });
  const replica = await postgres.startReplica();
  t.after(() => replica.crash());
  const fromReplica = ["--postgres", replica.dsn(name)];
  assert.match(await refusal("run", ...fromReplica), /read-only.*--snapshot/);
  await sync("run", "--snapshot", ...fromReplica);
  await assertSameCounts(api, session);

  await session.run(`${application(2).writes(300)}; DELETE FROM users WHERE id = 10; ${push(5000)}`);
  await until(() => replica.run("SELECT 1 FROM events WHERE id = 5000", name));
  await sync("run", "--snapshot", ...fromReplica);
  await assertSameCounts(api, session);
  await assertSameMetrics(api, session, [4]);
});

test("--dry-run prints a working script, and uninstall leaves no trace", async (t) => {
  const { dsn, sync, session } = await setUp(t, { install: false });
  const dump = () =>
    String(execFileSync(program("pg_dump"), ["--schema-only", dsn])).replace(/^\\(un)?restrict .*$/gm, "");
  const bare = dump();
  const script = (await sync("install", "--dry-run")).stdout;
  assert.equal(dump(), bare);
  await session.run(script);
  const scripted = dump();
  await sync("uninstall");
  assert.equal(dump(), bare);
  await sync("install");
  await sync("install");
  assert.equal(dump(), scripted);
  await session.run(push(5000));
  assert.equal(await pending(session), 1);
});

test("install waits for an open transaction without holding up other writes", async (t) => {
  const { sync, connect, session } = await setUp(t, { install: false });
  const open = connect();
  await open.run(`BEGIN; ${push(5000)}`);
  const installing = sync("install");
  await session.run("SET lock_timeout = '30s'");
  await until(() => session.run("SELECT 1 FROM pg_trigger WHERE tgrelid = 'deployment_merge_requests'::regclass"));
  for (let id = 5001; id < 5020; ++id) await session.run(`${push(id)}; SELECT pg_sleep(0.01)`);
  await open.run("COMMIT");
  await installing;
});

test("GitLab 19 can be upgraded, published, dumped and restored, whoever has installed", async (t) => {
  const { name, sync, connect, api, session } = await setUp(t, { install: false });
  await session.run(`DROP TABLE work_item_types; CREATE ROLE gitlab LOGIN CREATEDB; ALTER DATABASE ${name} OWNER TO gitlab;
    SELECT format('ALTER TABLE %I OWNER TO gitlab', tablename) FROM pg_tables WHERE schemaname = 'public' \\gexec
    CREATE PUBLICATION everything FOR ALL TABLES`);
  await sync("install");
  const gitlab = connect("gitlab");
  await gitlab.run(`SELECT DISTINCT format('ALTER FUNCTION %I RESET ALL', proname) FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid \\gexec
    SET search_path = ''; ${push(5000).replace("events", "public.events")}; RESET search_path; ALTER ROLE gitlab SET statement_timeout = '1s'`);

  const holder = connect();
  await holder.run("BEGIN; LOCK TABLE labels");
  const syncing = sync("run", "--once", "--postgres", postgres.dsn(name, "gitlab"));
  await until(() =>
    session.run(
      "SELECT 1 FROM pg_stat_activity WHERE usename = 'gitlab' AND wait_event_type = 'Lock' AND now() - query_start > '1.5s'",
    ),
  );
  await holder.run("COMMIT");
  assert.doesNotMatch((await syncing).stderr, /trying again/);
  const { points } = await api.get("activity/dora", { from: "2020-01-01", interval: "all" });
  assert.equal(
    String(points[0].incidents),
    await session.run("SELECT count(*) FROM issues WHERE work_item_type_id = 2"),
  );

  await session.run("DROP PUBLICATION everything; ALTER ROLE gitlab RESET ALL");
  for (const [copy, flags] of Object.entries({ whole: [], partial: ["-n", "public", "--clean", "--if-exists"] })) {
    await gitlab.run(`CREATE DATABASE ${copy}`);
    const input = execFileSync(program("pg_dump"), [...flags, postgres.dsn(name, "gitlab")], { maxBuffer: 1e8 });
    execFileSync(program("psql"), ["-q", "-v", "ON_ERROR_STOP=1", postgres.dsn(copy, "gitlab")], { input });
    assert.equal(await postgres.run(`SET ROLE gitlab; ${push(5001)}; SELECT count(*) FROM events`, copy), "2502");
  }
});

test("a first copy asks before it deletes, and a later one spares pruned events and what was reported", async (t) => {
  const { sync, refusal, api, session, stored } = await setUp(t);
  const report = () => api.post("activity/deployments", { project: "ci/app", environment: "production", sha: "abc" });
  await report();
  assert.match(await refusal("run", "--once"), /a first copy would delete.*--replace/);
  await sync("run", "--once", "--replace");
  await assertSameCounts(api, session);

  await report();
  await session.run(`SET session_replication_role = replica; DELETE FROM events WHERE created_at < '2024-03-01'
                     OR id = (SELECT id FROM events ORDER BY created_at DESC LIMIT 1)`);
  await sync("run", "--once", "--copy-again");
  assert.equal(await stored("events"), 2499);
  assert.equal((await api.get("activity/deployments", { project: "ci/app" })).deployments.length, 1);
});

test("what is missing is named", async (t) => {
  const { name, sync, refusal, session } = await setUp(t, { install: false });
  assert.match(await refusal("run"), /no table spanfold_sync.stream: run `spanfold sync install`/);
  assert.match(await refusal("run", "--postgres", postgres.dsn("absent")), /database "absent" does not exist/);
  assert.doesNotMatch(await refusal("install", "--postgres", "postgresql://me:secret@[oops"), /secret/);

  await session.run("CREATE ROLE worker LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO worker");
  const asWorker = ["--postgres", postgres.dsn(name, "worker")];
  assert.match(
    await refusal("install", ...asWorker),
    /the role worker lacks .*membership in postgres.*CREATE on the database/,
  );
  await sync("install");
  assert.match(await refusal("run", ...asWorker), /USAGE on the schema spanfold_sync/);
  await session.run("GRANT USAGE ON SCHEMA spanfold_sync TO worker");
  assert.match(await refusal("run", ...asWorker), /UPDATE on spanfold_sync.stream.*TRUNCATE on spanfold_sync.stream_0/);
  await session.run(`GRANT SELECT, UPDATE, TRUNCATE ON ALL TABLES IN SCHEMA spanfold_sync TO worker;
                     GRANT SELECT, UPDATE ON SEQUENCE spanfold_sync.slot TO worker; ${push(5000)}`);
  await sync("run", "--once", ...asWorker);
  await session.run("REVOKE SELECT ON notes FROM worker");
  assert.match(await refusal("run", ...asWorker), /privileges: SELECT on notes$/m);

  await session.run("DROP TABLE labels; ALTER TABLE issues DROP COLUMN confidential");
  for (const command of ["install", "run"]) {
    assert.match(await refusal(command), /lacks the column issues.confidential, the table labels/);
  }
});
