// Stores in ClickHouse, for the tests of a run that names servers in CLICKHOUSE_URL and CLICKHOUSE_CLUSTER.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";

/** `{url, name}`, or null when the tests run on the embedded engine. */
export const GIVEN_CLUSTER = process.env.CLICKHOUSE_URL
  ? { url: process.env.CLICKHOUSE_URL, name: process.env.CLICKHOUSE_CLUSTER ?? "" }
  : null;

function parse(url) {
  const [base, scheme, credentials = "default:", hosts] = /^(https?):\/\/(?:(.*)@)?([^/]*)/.exec(url);
  return {
    base,
    credentials: decodeURIComponent(credentials),
    origins: hosts.split(",").map((h) => `${scheme}://${h}`),
  };
}

/** Runs a statement on each server of `url`, and gives their rows as tab-separated text. */
export function queryEach(url, sql) {
  const { credentials, origins } = parse(url);
  const headers = { Authorization: `Basic ${Buffer.from(credentials).toString("base64")}` };
  return Promise.all(
    origins.map(async (origin) => {
      const response = await fetch(origin, { method: "POST", body: sql, headers });
      const text = await response.text();
      assert.ok(response.ok, text);
      return text.trimEnd();
    }),
  );
}

const toDrop = new Set();
process.on("beforeExit", async () => {
  for (const database of toDrop) {
    toDrop.delete(database);
    for (const name of [database, `${database}_local`]) {
      await queryEach(GIVEN_CLUSTER.url, `DROP DATABASE IF EXISTS ${name} SYNC`);
    }
  }
});

/** The database that stands for a scratch folder. */
export function databaseFor(folder) {
  return `spanfold_test_${createHash("sha256").update(folder).digest("hex").slice(0, 12)}`;
}

/** The environment in which a command keeps the store of `folder` in `cluster`, if there is one. */
export function storeEnvironment(folder, cluster = GIVEN_CLUSTER) {
  if (!cluster) return {};
  if (cluster === GIVEN_CLUSTER) toDrop.add(databaseFor(folder));
  return { SPANFOLD_CLICKHOUSE: `${parse(cluster.url).base}/${databaseFor(folder)}`, SPANFOLD_CLUSTER: cluster.name };
}
