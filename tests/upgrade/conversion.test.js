// A store of format 5 that is too large to convert at the start.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { databaseFor, GIVEN_CLUSTER, queryEach } from "../support/clickhouse.js";
import { NODE_PROGRAM } from "../support/cluster.js";
import { traceId } from "../support/otlp.js";
import { randomFractions } from "../support/seed.js";
import { scratchFolder, startServer, succeed, until } from "../support/server.js";

const KILLS = Number(process.env.SOAK_KILLS ?? 4);
const SMALL_DISK = process.env.SOAK_SMALL_DISK;
const SPANS = 240_000;
const FIRST_START = Date.now() - 4 * 86_400_000;
const WINDOW = { from: "now-5d" };

/** Span n, from 0, as a sender would send it again. */
const spanNumber = (n) => ({
  trace: n + 1,
  start: FIRST_START + n * 1000,
  resource: { pod: `p${n % 4}` },
  attributes: { "user.id": `u${n % 1000}`, db: "shop" },
});

/** Those spans as format 5 had them. */
const oldRows = (database) => `
  INSERT INTO ${database}.spans (tenant, day, minute, tick, trace_id, span_id, start, duration, service, name, sent_name,
                                 root, attributes, attribute_types, resource, scope)
  WITH toInt64(${FIRST_START} + number * 1000) AS ms
  SELECT 'default', toDate(intDiv(ms, 86400000)), intDiv(ms, 60000), intDiv(ms, 10000), number + 1, 1, ms * 1000000,
         1000000, 'shop', 'work', 'work', true, map('user.id', concat('u', number % 1000), 'db', 'shop'), 'ss',
         concat('{"service.name":["s","shop"],"pod":["s","p', number % 4, '"]}'), '{"name":"","version":"","attributes":{}}'
  FROM numbers(${SPANS})`;

async function oldStore(data = scratchFolder()) {
  await (await startServer({ data })).stop();
  if (GIVEN_CLUSTER) {
    await queryEach(
      GIVEN_CLUSTER.url.replace(/,[^/]*/, ""),
      `${oldRows(databaseFor(data))} SETTINGS distributed_foreground_insert = 1`,
    );
  } else {
    const engine = join(data, "engine");
    const args = ["--path", engine, "--config-file", join(engine, "config.xml"), "--query", oldRows("spanfold")];
    assert.match(String(spawnSync(NODE_PROGRAM, args).stderr), /the node ended/);
  }
  return data;
}

/** Also checks the count of all spans: it is `whole` once they are converted, and never more. */
async function isConverted(api, whole) {
  const { total, meta } = await api.get("facets", WINDOW);
  assert.ok(meta.unconverted_days ? total <= whole : total === whole, `${total} of ${whole}`);
  return !meta.unconverted_days;
}

it("is converted through kills, while spans are sent, sent again and erased", async () => {
  const fraction = randomFractions();
  const data = await oldStore();
  let server = await startServer({ data });
  const { stderr } = await server.cli(["facets", "--from", WINDOW.from]);
  assert.match(stderr, /still being converted/);
  assert.equal((await server.api.request("GET", "export", { query: WINDOW })).status, 503);
  assert.ok((await server.api.post("erase", { user: "u7" })).rows.spans >= SPANS / 1000);

  let whole = SPANS - SPANS / 1000;
  for (let round = 0; round < KILLS && !(await isConverted(server.api, whole)); round++) {
    await server.api.send([
      spanNumber(1000 * round),
      spanNumber(SPANS - 1000 + 10 + round),
      spanNumber(SPANS + 10 + round),
    ]);
    whole++;
    await sleep(fraction() * 700);
    await server.kill();
    server = await startServer({ data });
  }
  await until(() => isConverted(server.api, whole));

  const { api } = server;
  assert.equal((await api.get("facets", { ...WINDOW, "attr.user.id": "u7" })).total, 0);
  assert.equal((await api.get("facets", { ...WINDOW, "attr.user.id": "u8", "attr.pod": "p0" })).total, SPANS / 1000);
  const [span] = (await api.get(`traces/${traceId(100_006)}`)).spans;
  assert.deepEqual(
    [span.attributes, span.resource],
    [
      { db: "shop", "user.id": "u5" },
      { pod: "p1", "service.name": "shop" },
    ],
  );
  await succeed(server.cli(["verify"]));
  await server.stop();
});

it(
  "waits for room on a nearly full disk, and takes spans meanwhile",
  { skip: !SMALL_DISK && "scripts/soak runs it" },
  async () => {
    const data = await oldStore(join(SMALL_DISK, "conversion"));
    const { bavail, bsize } = statfsSync(SMALL_DISK);
    const filler = join(SMALL_DISK, "filler");
    writeFileSync(filler, Buffer.alloc(bavail * bsize - 200 * 2 ** 20));
    const server = await startServer({ data });
    await until(() => server.output.stderr.includes("no room for a copy"));
    await server.api.send([spanNumber(SPANS)]);
    assert.equal(await isConverted(server.api, SPANS + 1), false);

    rmSync(filler);
    await until(() => isConverted(server.api, SPANS + 1));
    await server.stop();
    rmSync(data, { recursive: true });
  },
);
