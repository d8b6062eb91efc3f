// How a server finds, checks and signs in to ClickHouse.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { startCluster } from "../support/cluster.js";
import { ANY_PORTS, run, scratchFolder, startServer } from "../support/server.js";
import { startRelay } from "./relay.js";
import { assertHolds, assertRetryable, deliver, offer } from "./traffic.js";

let cluster, first, second, credentials;
before(async () => {
  cluster = await startCluster();
  [first, second] = cluster.nodes;
  credentials = `spanfold:${first.password}`;
});
after(() => cluster.stop());

async function assertRefused(url, cause, ...args) {
  const { code, stdout, stderr } = await run(["serve", ...ANY_PORTS, "--clickhouse", url, ...args]);
  assert.equal(code, 1, stderr);
  assert.match(stderr, cause);
  assert.ok(!(stdout + stderr).includes(first.password), stderr);
}

/** Answers every request with `text`, and gives its URL. */
async function startMock(text) {
  const mock = createServer((request, response) => response.end(text));
  await once(mock.listen(0, "127.0.0.1").unref(), "listening");
  return `http://${credentials}@127.0.0.1:${mock.address().port}`;
}

it("an old ClickHouse is refused by its version, and so is another program", async () => {
  await assertRefused(await startMock("25.8.11.66\n"), /runs ClickHouse 25\.8\.11\.66, and Spanfold needs 26\.7/);
  await assertRefused(await startMock("<html>"), /is it ClickHouse's HTTP port/);
  await assertRefused(`http://${credentials}@127.0.0.1:${first.tcpPort}`, /is it ClickHouse's HTTP port/);
});

it("a wrong password or URL is named, and not repeated", async () => {
  await assertRefused(`http://${credentials}x@${first.address}`, /refused the user or the password/);
  await assertRefused(`clickhouse://${credentials}@${first.address}`, /not the URL of ClickHouse's HTTP interface/);
  await assertRefused(`http://${first.address}/?password=${first.password}`, /may end only in a database's name/);
});

it("the addresses must be exactly the cluster's nodes", async () => {
  const of = (...nodes) => `http://${credentials}@${nodes.map((node) => node.address)}`;
  await assertRefused(of(first, second), /name their --cluster too/);
  await assertRefused(of(first, second), /has no cluster .other./, "--cluster", "other");
  await assertRefused(of(first), /lacks the HTTP address of .* \(shard 2\)/, "--cluster", cluster.name);
  await assertRefused(of(first, first), /are the same node/, "--cluster", cluster.name);
});

it("over TLS, the password shows neither in the process list nor in the log", async () => {
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(scratchFolder(), name));
  const subject = "-nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1";
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 ${subject}`.split(" ");
  execFileSync("openssl", [...request, "-out", cert, "-keyout", key], { stdio: "pipe" });
  const relay = await startRelay([first], { cert: readFileSync(cert), key: readFileSync(key) });
  const url = `https://${credentials}@${relay.addresses}`;
  await assertRefused(url, /can't trust ClickHouse .* --clickhouse-ca/);

  const server = await startServer({ cluster: null, args: ["--clickhouse", url, "--clickhouse-ca", cert] });
  relay.onInsert = ({ client, upstream }) => [client, upstream].forEach((socket) => socket.destroy());
  assertRetryable(await offer(server.api, 0), /no whole answer/);
  await deliver(server.api, 0);
  await assertHolds(server.api, 1);

  assert.match(readFileSync(`/proc/${server.pid}/cmdline`, "utf8"), /https:\/\/\*+@127/);
  const status = await server.api.get("/metrics");
  await server.stop();
  assert.match(server.output.stderr, /can't commit/);
  assert.ok(!(status + server.output.stdout + server.output.stderr).includes(first.password));

  // Its rows are all on the first node, where a cluster would look for only half of them.
  await assertRefused(
    cluster.url,
    /was made as a single server, and would now be shard 1 of 2/,
    "--cluster",
    cluster.name,
  );
});
