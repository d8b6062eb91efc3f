// A server under load meets one fault after another. scripts/soak runs this with many more rounds.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startReceiver } from "../alerts/receivers.js";
import { ALL_TIME, Ledger } from "../support/ledger.js";
import { randomFractions } from "../support/seed.js";
import { scratchFolder, startServer, succeed, until } from "../support/server.js";
import { OtherWrites } from "./other_writes.js";

const fraction = randomFractions();

const KILLS = Number(process.env.SOAK_KILLS ?? 3);
const POWER_CUTS = Number(process.env.SOAK_POWER_CUTS ?? 2);
/** A file system of 400 MiB that the test may fill. */
const SMALL_DISK = process.env.SOAK_SMALL_DISK;
const DISK_SHIM = fileURLToPath(new URL("../../build/tests/libdisk_shim.so", import.meta.url));

/** The shim stands in for the disk: see disk_shim.cc. */
const start = (data, env, args) => startServer({ data, args, cluster: null, env: { LD_PRELOAD: DISK_SHIM, ...env } });

function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath ?? entry.path, entry.name));
}

function fillWithZeros(file) {
  const { size } = statSync(file);
  truncateSync(file, 0);
  truncateSync(file, size);
}

const limitFileSize = (server, bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}`]);

async function assertRollupsWhole(server) {
  await until(async () => (await server.api.get("store/days")).days.every((day) => day.missing_rollups.length === 0));
  await succeed(server.cli(["verify"]));
}

/** Kills a busy server `rounds` times, calls `damage` on what it left, and checks the store after each start. */
async function crashRepeatedly(t, rounds, damage) {
  const ledger = new Ledger();
  const hook = await startReceiver(t);
  const args = ["--alert-interval", "1s", "--receiver", `hook=webhook:${hook.url}`];
  let server = await start(undefined, {}, args);
  const others = await OtherWrites.prepare(server);
  for (let round = 1; round <= rounds; round++) {
    const load = ledger.load(server.api);
    await load.underWay;
    const running = others.run(server);
    await sleep(fraction() * 400);
    await server.kill();
    await Promise.all([load.ended, running]);
    damage(server.data, round);

    server = await start(server.data, {}, args);
    await ledger.assertNothingLost(server.api);
    await ledger.retry(server.api);
    await ledger.assertExact(server.api);
    await others.assertExact(server);
    if (round % 50 === 0 || round === rounds) await assertRollupsWhole(server);
  }
  await others.assertEachNotifiedOnce(hook);
  await server.stop();
  t.diagnostic(`${rounds} rounds, ${ledger.summary()}`);
}

test("kill -9 under load loses nothing that was acknowledged and doubles nothing", (t) =>
  crashRepeatedly(t, KILLS, () => {}));

test("a power cut, which empties or zeroes every unsynced file, loses nothing and doubles nothing", async (t) => {
  let lost = 0;
  const cut = (data, round) => {
    const unsynced = filesUnder(data).filter((file) => statSync(file).mtimeMs !== 0);
    for (const file of unsynced) (round % 2 ? fillWithZeros : truncateSync)(file);
    lost += unsynced.length;
  };
  // A cut between two commits loses nothing, and so shows nothing.
  for (let tries = 0; tries < 10 && lost === 0; tries++) await crashRepeatedly(t, POWER_CUTS, cut);
  assert.ok(lost > 0);
  t.diagnostic(`${lost} files lost`);
});

test("a write that fails in an insert or in a merge stops the server, which says so and starts again whole", async () => {
  const ledger = new Ledger();
  let server = await start();
  // Each insert's files fit under the second limit, and those of a merge of several do not.
  for (const [bytes, work] of [
    [2_000, "insert"],
    [30_000, "merge"],
  ]) {
    await ledger.send(server.api);
    limitFileSize(server, bytes);
    await ledger.load(server.api, { senders: 1 }).ended;
    const { code, stderr } = await server.exited;
    assert.equal(code, 1);
    assert.match(
      stderr,
      new RegExp(`can't write \\S+tmp_${work}.*Free some space or repair the disk, then start again`),
    );

    server = await start(server.data);
    await ledger.assertNothingLost(server.api);
    await ledger.retry(server.api);
    await ledger.assertExact(server.api);
  }
  await assertRollupsWhole(server);
  await server.stop();
});

test("a nearly full disk refuses spans with a 503 and answers queries, until it has room again", async () => {
  const flag = join(scratchFolder(), "full");
  const server = await start(undefined, { TEST_DISK_FULL: flag });
  const ledger = new Ledger();
  await ledger.send(server.api);

  writeFileSync(flag, "");
  const refusal = await ledger.send(server.api);
  assert.equal(refusal.status, 503);
  await until(async () => (await server.api.request("GET", "/readyz")).status === 503);
  assert.ok(refusal.headers.has("Retry-After"));
  assert.match(refusal.text, /disk is free: free some/);
  await ledger.assertNothingLost(server.api);

  rmSync(flag);
  await ledger.retry(server.api);
  await ledger.assertExact(server.api);
  await server.stop();
});

test("a real disk that fills under load loses nothing", { skip: !SMALL_DISK && "see scripts/soak" }, async (t) => {
  const [data, filler] = ["store", "filler"].map((name) => join(SMALL_DISK, name));
  const ledger = new Ledger();
  let server = await start(data);
  let exits = 0;
  for (let round = 0; round < 10; round++) {
    await until(() => existsSync(join(data, "engine/ballast")));
    const load = ledger.load(server.api, { untilRefused: true });
    await load.underWay;
    await sleep(fraction() * 400);
    // Paused meanwhile, so that it has no warning.
    process.kill(server.pid, "SIGSTOP");
    spawnSync("dd", ["if=/dev/zero", `of=${filler}`, "bs=1M"]);
    process.kill(server.pid, "SIGCONT");
    await load.ended;

    // Either a write was under way, or the next one was refused. The server starts on the full disk all the same.
    const { code, stderr } = await server.kill();
    assert.match(stderr, code === 1 ? /No space left on device.*start again/ : /free some|No space left on device/);
    exits += code === 1;
    server = await start(data);
    await ledger.assertNothingLost(server.api);

    rmSync(filler);
    await ledger.retry(server.api);
    await ledger.assertExact(server.api);
  }
  await assertRollupsWhole(server);
  await server.stop();
  t.diagnostic(`${exits} of 10 rounds ended in a failed write, ${ledger.summary()}`);
});

test("damaged rows fail the queries that read them with the fix, and following it brings them back", async () => {
  let server = await start();
  const ledger = new Ledger();
  await ledger.send(server.api);
  await server.stop();
  const ofSpans = (file) => file.endsWith("/facets_hourly.proj/data.bin");
  fillWithZeros(join(filesUnder(server.data).find(ofSpans), "../../data.bin"));

  server = await start(server.data);
  const failure = await server.api.request("GET", "spans", { query: ALL_TIME });
  assert.equal(failure.status, 500);
  await until(() => /GET \/api\/v1\/spans: a stored file is damaged/.test(server.output.stderr));
  assert.match(failure.body.error.message, /spanfold verify --repair/);
  const found = await server.cli(["verify"]);
  assert.equal(found.code, 1);
  assert.match(found.stdout, /^\d{4}-\d\d-\d\d: the rows of spans in part \S+ are damaged/);

  const repaired = await server.cli(["verify", "--repair"]);
  assert.equal(repaired.code, 1);
  await server.api.get("spans", ALL_TIME);
  await ledger.retry(server.api, { all: true });
  rmSync(/send them again, then delete (\S+)/.exec(repaired.stdout)[1], { recursive: true });
  await ledger.assertExact(server.api);
  await assertRollupsWhole(server);
  await server.stop();
});
