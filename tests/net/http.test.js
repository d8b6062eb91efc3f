import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { toRequest } from "../support/otlp.js";
import { startServer } from "../support/server.js";
import { exchange, head, openWire } from "./wire.js";

const SHOP = "https://shop.example";
const CLOSE = { Connection: "close" };

let server;
before(async () => {
  const args = ["--cors-origin", `${SHOP},https://*.stores.example`, "--allow-host", "traces.example"];
  server = await startServer({ args });
});
after(() => server?.stop());

describe("HTTP", () => {
  it("answers pipelined requests in order, and HEAD without a body", async () => {
    const text = await exchange(
      server,
      head("HEAD /healthz") + head("GET /api/v1/nothing") + head("GET /readyz", CLOSE),
    );
    assert.match(text, /^HTTP\/1.1 200 [^]*?Length: 3\r\n\r\nHTTP\/1.1 404 [^]*"not_found"[^]*HTTP\/1.1 200 [^]*ok\n$/);
  });

  it("sends 100 Continue only when it will read it", async () => {
    const expecting = (length) =>
      head("POST /v1/traces", { Expect: "100-continue", "Content-Type": "application/json", "Content-Length": length });
    const wire = await openWire(server);
    await wire.write(expecting(2));
    await wire.sees(/^HTTP\/1.1 100 Continue\r\n\r\n$/);
    await wire.write("{}");
    await wire.sees(/HTTP\/1.1 200/);
    wire.socket.destroy();
    assert.match(await exchange(server, expecting(2 ** 40)), /^HTTP\/1.1 413/);
  });

  it("reads a request that arrives a byte at a time", async () => {
    const wire = await openWire(server);
    wire.socket.setNoDelay();
    const headers = { "Content-Type": "application/json", "Transfer-Encoding": "chunked" };
    for (const byte of `${head("POST /v1/traces", headers)}1\r\n{\r\n1\r\n}\r\n0\r\n\r\n`) await wire.write(byte);
    await wire.sees(/^HTTP\/1.1 200/);
    wire.socket.destroy();
  });

  it("refuses what isn't HTTP, and a head over the limit", async () => {
    assert.match(await exchange(server, "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"), /^HTTP\/1.1 400[^]*gRPC has a port/);
    assert.match(await exchange(server, head("GRPC /a.B/C")), /^HTTP\/1.1 400/);
    assert.match(await exchange(server, head(`GET /?${"x".repeat(70_000)}`)), /^HTTP\/1.1 413[^]*64 ?KiB/);
  });

  it("names the method that a path takes, and a parameter that it doesn't", async () => {
    const wrongMethod = await server.api.request("GET", "/v1/traces");
    assert.deepEqual([wrongMethod.status, wrongMethod.headers.get("Allow")], [405, "POST"]);
    const { status, body } = await server.api.request("GET", "traces", { query: { servce: "cart" } });
    assert.deepEqual([status, body.error.code], [400, "invalid"]);
    assert.match(body.error.message, /servce.*service/);
  });

  it("takes raw braces, bars and brackets in a query", async () => {
    await server.api.send([{ name: "GET /a/{id}|[0] 5%" }]);
    assert.match(await exchange(server, head("GET /api/v1/facets?name=GET+/a/{id}|[0]%205%", CLOSE)), /"total":1,/);
  });
});

describe("the pages", () => {
  it("are one document at every path, under a security policy", async () => {
    const [home, deep] = await Promise.all(["/", "/trace/ab?x={y}"].map((path) => server.api.request("GET", path)));
    assert.match(home.text, /<title>Spanfold/);
    assert.equal(deep.text, home.text);
    assert.equal(home.headers.get("Cache-Control"), "no-cache");
    assert.match(home.headers.get("Content-Security-Policy"), /^default-src 'self';.*frame-ancestors 'none'/);
  });

  it("have assets that are compressed and kept", async () => {
    const [script] = /\/assets\/[^"]+\.js/.exec(await server.api.get("/"));
    const packed = await server.api.request("GET", script);
    const plain = await server.api.request("GET", script, { headers: { "Accept-Encoding": "gzip;q=0" } });
    assert.deepEqual([packed.headers.get("Content-Encoding"), plain.headers.get("Content-Encoding")], ["gzip", null]);
    assert.equal(packed.text, plain.text);
    assert.match(packed.headers.get("Cache-Control"), /immutable/);
    assert.equal((await server.api.request("GET", "/assets/gone.js")).status, 404);
  });
});

describe("without tokens", () => {
  const asHost = (Host) => exchange(server, head("GET /api/v1/traces", { Host, ...CLOSE }));
  const sendFrom = (Origin, headers) =>
    server.api.request("POST", "/v1/traces", { json: toRequest([]), headers: { Origin, ...headers } });
  const preflight = (Origin, path = "/v1/traces") =>
    server.api.request("OPTIONS", path, { headers: { Origin, "Access-Control-Request-Headers": "content-type" } });

  it("only this machine's names are answered", async () => {
    for (const host of ["localhost:1", "127.0.0.1", "[::1]:4318", "Traces.Example:443"]) {
      assert.match(await asHost(host), /^HTTP\/1.1 200/, host);
    }
    for (const host of ["other.example", "127.0.0.1.other.example", "localhost.other.example"]) {
      assert.match(await asHost(host), /^HTTP\/1.1 403[^]*--allow-host/, host);
    }
  });

  it("another site can't write by any route", async () => {
    const { routes } = await server.api.get("routes");
    for (const { method, path, scope } of routes.filter((route) => !["GET", "GRPC"].includes(route.method))) {
      for (const Origin of [
        "https://other.example",
        "null",
        ...(["ingest", "browser"].includes(scope) ? [] : [SHOP]),
      ]) {
        const reply = await server.api.request(method, path.replace(/{.*?}/g, "1"), { headers: { Origin } });
        assert.equal(reply.status, 403, `${method} ${path} from ${Origin}`);
      }
    }
    assert.equal((await sendFrom(server.url)).status, 200);
    assert.equal((await sendFrom("https://proxy.example", { "Sec-Fetch-Site": "same-origin" })).status, 200);
  });

  it("a configured origin can send telemetry, and read nothing", async () => {
    for (const origin of [SHOP, "https://oslo.stores.example"]) {
      const { status, headers } = await preflight(origin);
      assert.deepEqual([status, headers.get("Access-Control-Allow-Headers")], [204, "content-type"]);
      assert.equal((await sendFrom(origin)).headers.get("Access-Control-Allow-Origin"), origin);
    }
    assert.equal((await preflight("https://stores.example.other.example")).status, 403);
    assert.equal((await preflight(SHOP, "traces")).headers.get("Access-Control-Allow-Origin"), null);
    const read = await server.api.request("GET", "traces", { headers: { Origin: SHOP } });
    assert.equal(read.headers.get("Access-Control-Allow-Origin"), null);
  });
});
