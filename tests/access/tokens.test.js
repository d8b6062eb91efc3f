import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { exchange, head } from "../net/wire.js";
import { GRPC, grpcCall, TRACE_EXPORT } from "../support/grpc.js";
import { toRequest } from "../support/otlp.js";
import { toProtobuf } from "../support/protobuf.js";
import { ANY_PORTS, run, scratchFolder, startServer } from "../support/server.js";
import { ADMIN_TOKEN, holderOf, startGuarded } from "./fixtures.js";

const statusOf = async (api) => (await api.request("GET", "traces")).status;

describe("with tokens", () => {
  let server;
  before(async () => (server = await startGuarded({ args: ["--ingest-limit", "10KB"] })));
  after(() => server?.stop());

  it("the commands create, list and revoke one", async () => {
    const token = (...words) => server.cli(["token", ...words, "--tenant", "acme"]);
    const created = await token("create", "--scope", "read", "--viewer", "7", "--name", "Grafana \x1b[2J");
    assert.match(created.stdout, /^sf_[0-9a-f]{40}\n$/, created.stderr);
    const reader = server.api.as({ token: created.stdout.trim() });
    assert.deepEqual(await reader.get("whoami"), {
      tenant: "acme",
      scope: "read",
      viewer: "7",
      name: "Grafana \x1b[2J",
      person: null,
      tenants: [],
      guarded: true,
    });

    const { stdout } = await token("list");
    const [, id] = /^(\w{12}) +acme +read +7 +[\d :-]+Grafana \\/m.exec(stdout) ?? assert.fail(stdout);
    assert.match((await token("revoke", id)).stdout, /^Revoked the read token/);
    const refusal = await reader.request("GET", "traces");
    assert.deepEqual([refusal.status, refusal.headers.get("WWW-Authenticate")], [401, "Bearer"]);
    assert.match((await token("list")).stdout, /no tokens/);
    assert.equal((await token("revoke", id)).code, 1);
  });

  it("a command without one says what it needs", async () => {
    const { code, stderr } = await run(["traces", "--url", server.url]);
    assert.equal(code, 1);
    assert.match(stderr, /read, member or admin token.*--token/);
  });

  it("a tenant's admin can give out no more than it has", async () => {
    const admin = await holderOf(server, "north", "admin");
    const foreign = await holderOf(server, "south", "read");
    assert.equal((await admin.post("tokens", { scope: "admin" })).tenant, "north");
    for (const json of [
      { scope: "operator" },
      { scope: "monitor" },
      { scope: "read", tenant: "south" },
      { scope: "admin", viewer: 7 },
      { scope: "read", viewer: "ada" },
      { scope: "read", name: "n".repeat(201) },
      [],
    ]) {
      assert.equal((await admin.request("POST", "tokens", { json })).status, 400, JSON.stringify(json));
    }
    assert.equal((await admin.request("DELETE", `tokens/${foreign.id}`)).status, 404);
    assert.equal(await statusOf(foreign), 200);
  });

  it("one that is bound to a viewer sees what that person may, whatever it asks for", async () => {
    const rows = {
      users: "id,username,external\n1,member,f\n2,outsider,f",
      namespaces: "id,path,visibility_level\n1,team,private",
      projects: "id,namespace_id,path,visibility_level\n1,1,vault,private",
      project_authorizations: "user_id,project_id,access_level\n1,1,30",
    };
    for (const [table, body] of Object.entries(rows)) {
      const headers = { "Content-Type": "text/csv" };
      await server.api.as({ tenant: "viewed" }).expect("POST", `activity/rows/${table}`, { body, headers });
    }
    for (const [viewer, visible] of [
      [undefined, 1],
      [1, 1],
      [2, 0],
      ["anonymous", 0],
    ]) {
      const api = await holderOf(server, "viewed", "read", { viewer });
      for (const query of [{}, { viewer: 1 }]) {
        assert.equal((await api.get("activity/projects", query)).projects.length, visible, `${viewer}`);
      }
    }
  });

  it("Sentry's key is a token, for ingest alone", async () => {
    const { token } = await holderOf(server, "sentry", "admin");
    const nobody = server.api.as({ token: undefined });
    const inUrl = { query: { sentry_key: token } };
    const inHeader = {
      headers: { "X-Sentry-Auth": `Sentry sentry_version=7, sentry_key=${token}, sentry_client=x/1` },
    };
    for (const key of [inUrl, inHeader]) {
      assert.equal((await nobody.request("POST", "/v1/traces", { json: {}, ...key })).status, 200);
      assert.equal((await nobody.request("GET", "traces", key)).status, 401);
    }
  });

  it("any Host is answered, and a request without a token is refused before its body", async () => {
    const authorized = { Host: "traces.example", Authorization: `bearer ${ADMIN_TOKEN}`, Connection: "close" };
    assert.match(await exchange(server, head("GET /api/v1/traces", authorized)), /^HTTP\/1.1 200/);
    const upload = { Expect: "100-continue", "Content-Length": 1000 };
    assert.match(await exchange(server, head("POST /v1/traces", upload)), /^HTTP\/1.1 401/);
  });

  it("a tenant over its ingest limit is told how long to wait, and others go on", async () => {
    const [eager, modest] = [await holderOf(server, "eager", "ingest"), await holderOf(server, "modest", "ingest")];
    const body = gzipSync(toProtobuf([{ text: "x".repeat(10_000_000) }]));
    const headers = { "Content-Type": "application/x-protobuf", "Content-Encoding": "gzip" };
    await eager.expect("POST", "/v1/traces", { body, headers });

    const refusal = await eager.request("POST", "/v1/traces", { json: toRequest([{ trace: 2 }]) });
    assert.equal(refusal.status, 429);
    assert.match(refusal.body.message, /eager.*--ingest-limit/);
    assert.ok(refusal.headers.get("Retry-After") > 500 && refusal.headers.get("Retry-After") <= 1000);
    const upload = head("POST /v1/traces", { Authorization: `Bearer ${eager.token}`, "Content-Length": 500_000 });
    const onOneConnection = await exchange(
      server,
      upload + " ".repeat(500_000) + head("GET /healthz", { Connection: "close" }),
    );
    assert.match(onOneConnection, /^HTTP\/1.1 429[^]*HTTP\/1.1 200/);
    const metadata = { authorization: `Bearer ${eager.token}` };
    const { code, details } = await grpcCall(server.grpc, TRACE_EXPORT, toProtobuf([{ trace: 2 }]), { metadata });
    assert.equal(code, GRPC.unavailable);
    assert.match(details.toString(), /google.rpc.RetryInfo/);

    assert.deepEqual(await modest.send([{}]), {});
    assert.equal((await server.api.as({ tenant: "eager" }).get("facets")).total, 1);
    assert.equal(await server.api.metric('spanfold_requests_refused_total{reason="tenant_limit"}'), 3);
  });
});

it("tokens and revocations outlast kill -9, and no secret is on disk or in the log", async () => {
  const server = await startGuarded({ cluster: null });
  const [kept, revoked] = [await holderOf(server, "acme", "read"), await holderOf(server, "acme", "read")];
  await server.api.as({ tenant: "acme" }).expect("DELETE", `tokens/${revoked.id}`);
  const { stdout, stderr } = await server.kill();
  const isOnDisk = (text) => spawnSync("grep", ["-rqF", text, server.data]).status === 0;
  assert.ok(isOnDisk(kept.id), "The search would find a secret");
  for (const secret of [kept.token, revoked.token, ADMIN_TOKEN]) {
    assert.ok(!isOnDisk(secret.slice(3, 15)) && !`${stdout}${stderr}`.includes(secret));
  }

  const unguarded = await run(["serve", "--data", server.data, ...ANY_PORTS]);
  assert.equal(unguarded.code, 1);
  assert.match(unguarded.stderr, /this store has tokens.*--admin-token/);

  const { api, stop } = await startGuarded({
    data: server.data,
    cluster: null,
    env: { SPANFOLD_ADMIN_TOKEN: `${ADMIN_TOKEN}-2` },
  });
  assert.deepEqual(
    await Promise.all([kept, revoked, api].map(({ token }) => statusOf(api.as({ token })))),
    [200, 401, 401],
  );
  await stop();
});

it("TLS covers both ports", async () => {
  const folder = scratchFolder();
  const [certificate, key] = ["certificate.pem", "key.pem"].map((name) => join(folder, name));
  const subject = "-nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1";
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 ${subject}`.split(" ");
  execFileSync("openssl", [...request, "-out", certificate, "-keyout", key], { stdio: "pipe" });
  const server = await startServer({ args: ["--tls-cert", certificate, "--tls-key", key] });
  assert.match(server.url, /^https:/);

  const send = (options) => grpcCall(server.grpc, TRACE_EXPORT, toProtobuf([{ name: "sealed" }]), options);
  assert.equal((await send({ ca: readFileSync(certificate) })).code, GRPC.ok);
  assert.match((await server.cli(["traces", "--ca-file", certificate])).stdout, /sealed/);

  assert.notEqual((await send().catch(() => ({}))).code, GRPC.ok);
  assert.doesNotMatch(await exchange(server, head("GET /healthz")), /HTTP/);
  assert.match((await server.cli(["traces"])).stderr, /certificate/);
  await server.stop();

  const mistaken = await run([
    "serve",
    "--data",
    server.data,
    ...ANY_PORTS,
    "--tls-cert",
    certificate,
    "--tls-key",
    certificate,
  ]);
  assert.match(mistaken.stderr, /--tls-key must be/);
});
