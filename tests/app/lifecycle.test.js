import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { GRPC, grpcCall, TRACE_EXPORT } from "../support/grpc.js";
import { toRequest } from "../support/otlp.js";
import { toProtobuf } from "../support/protobuf.js";
import { ANY_PORTS, run, scratchFolder, startServer, until } from "../support/server.js";
import { head, openWire } from "../net/wire.js";

describe("a server", () => {
  it("finishes on SIGTERM what it accepted, and nothing else", async () => {
    const server = await startServer();
    let next = 1;
    let acknowledged = 0;
    const overHttp = async () =>
      (await server.api.request("POST", "/v1/traces", { json: toRequest([{ trace: ++next }]) })).status === 200;
    const overGrpc = async () =>
      (await grpcCall(server.grpc, TRACE_EXPORT, toProtobuf([{ trace: ++next }]))).code === GRPC.ok;
    const senders = [overHttp, overHttp, overHttp, overGrpc, overGrpc].map(async (send) => {
      while (await send().catch(() => false)) acknowledged++;
    });

    const idle = await openWire(server);
    const halfway = await openWire(server);
    const body = JSON.stringify(toRequest([{ trace: 1 }]));
    const headers = { "Content-Type": "application/json", "Content-Length": body.length, Expect: "100-continue" };
    await halfway.write(head("POST /v1/traces", headers));
    await halfway.sees(/100 Continue/);
    await until(() => acknowledged >= 10);

    const stopped = server.stop();
    await idle.closed;
    await halfway.write(body);
    await halfway.sees(/HTTP\/1.1 200[^]*Connection: close/);
    await Promise.all([stopped, ...senders]);

    const restarted = await startServer({ data: server.data });
    assert.equal((await restarted.api.get("facets")).total, acknowledged + 1);
    await restarted.stop();
  });

  it("refuses a store or a port that another holds", async () => {
    const server = await startServer({ cluster: null });
    for (const [args, cause] of [
      [["--data", server.data], /another process holds/],
      [["--listen", new URL(server.url).host], /can't listen.*--listen/],
      [["--grpc-listen", server.grpc], /can't listen.*--grpc-listen/],
    ]) {
      const { code, stderr } = await run(["serve", "--data", scratchFolder(), ...ANY_PORTS, ...args]);
      assert.equal(code, 1, stderr);
      assert.match(stderr, cause);
    }
    assert.deepEqual(await server.api.send([{}]), {});
    await server.stop();
  });

  it("leaves a store of a newer format untouched", async () => {
    const data = scratchFolder();
    const format = "format 9999\nengine 1.0\n";
    writeFileSync(join(data, "FORMAT"), format);
    const { code, stderr } = await run(["serve", "--data", data, ...ANY_PORTS]);
    assert.equal(code, 1);
    assert.match(stderr, /newer Spanfold/);
    assert.deepEqual([readdirSync(data), readFileSync(join(data, "FORMAT"), "utf8")], [["FORMAT"], format]);
  });
});
