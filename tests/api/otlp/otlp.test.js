import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { ROOT_CONTEXT, SpanKind, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as GrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { GRPC, grpcCall, TRACE_EXPORT } from "../../support/grpc.js";
import { toRequest, traceId } from "../../support/otlp.js";
import { toProtobuf } from "../../support/protobuf.js";
import { startServer } from "../../support/server.js";

const JSON_TYPE = { "Content-Type": "application/json" };
const PROTOBUF_TYPE = { "Content-Type": "application/x-protobuf" };

/** A zstd frame of one raw block, since Node.js 20 has no compressor. */
function zstdFrame(bytes) {
  const blockHeader = Buffer.alloc(3);
  blockHeader.writeUIntLE((bytes.length << 3) | 1, 0, 3);
  return Buffer.concat([Buffer.from("28b52ffd0058", "hex"), blockHeader, bytes]);
}

let server;
before(async () => (server = await startServer()));
after(() => server?.stop());

const post = (body, headers, init) => server.api.request("POST", "/v1/traces", { body, headers, ...init });
const namesIn = async (id, api = server.api) => (await api.get(`traces/${traceId(id)}`)).spans.map(({ name }) => name);

describe("the OpenTelemetry SDK", () => {
  const transports = {
    JSON: (options) => new JsonExporter({ url: `${server.url}/v1/traces`, ...options }),
    protobuf: (options) => new ProtobufExporter({ url: `${server.url}/v1/traces`, ...options }),
    gRPC: (options) => new GrpcExporter({ url: `http://${server.grpc}`, ...options }),
  };
  for (const [transport, exporter] of Object.entries(transports)) {
    for (const compression of ["none", "gzip"]) {
      it(`exports over ${transport} with compression ${compression}`, async () => {
        const provider = new BasicTracerProvider({
          resource: resourceFromAttributes({ "service.name": "till" }),
          spanProcessors: [new BatchSpanProcessor(exporter({ compression, timeoutMillis: 60_000 }))],
        });
        const tracer = provider.getTracer("test");
        const attributes = { items: 3, gift: true, note: "süß" };
        const root = tracer.startSpan("pay", { kind: SpanKind.SERVER, attributes });
        tracer.startSpan("charge", {}, trace.setSpan(ROOT_CONTEXT, root)).end();
        root.end();
        await provider.forceFlush();
        await provider.shutdown();

        const { spans } = await server.api.get(`traces/${root.spanContext().traceId}`);
        assert.deepEqual(
          spans.map((span) => [span.service, span.name, span.kind, span.depth, span.attributes]),
          [
            ["till", "pay", "server", 0, attributes],
            ["till", "charge", "internal", 1, {}],
          ],
        );
      });
    }
  }
});

describe("OTLP over HTTP", () => {
  Object.entries({ gzip: gzipSync, deflate: deflateSync, zstd: zstdFrame }).forEach(([encoding, compress], index) => {
    it(`reads ${encoding}`, async () => {
      const body = compress(toProtobuf([{ trace: 10 + index, name: encoding }]));
      const reply = await post(body, { ...PROTOBUF_TYPE, "Content-Encoding": encoding });
      assert.deepEqual(
        [reply.status, reply.headers.get("Content-Type"), reply.text],
        [200, PROTOBUF_TYPE["Content-Type"], ""],
      );
      assert.deepEqual(await namesIn(10 + index), [encoding]);
    });
  });

  it("reads a chunked body with a charset", async () => {
    const text = JSON.stringify(toRequest([{ trace: 20, name: "chunked" }]));
    const body = new Blob(text.match(/.{1,50}/g)).stream();
    const reply = await post(body, { "Content-Type": "Application/JSON; charset=utf-8" }, { duplex: "half" });
    assert.deepEqual([reply.status, reply.body], [200, {}]);
    assert.deepEqual(await namesIn(20), ["chunked"]);
  });

  it("takes an empty request", async () => {
    assert.equal((await post("{}", JSON_TYPE)).status, 200);
    assert.equal((await post("", PROTOBUF_TYPE)).status, 200);
  });

  it("stores a retry once", async () => {
    const repeated = await server.api.metric("spanfold_spans_repeated_total");
    await Promise.all([1, 2, 3].map(() => server.api.send([{ trace: 22 }])));
    assert.deepEqual(await namesIn(22), ["work"]);
    assert.equal(await server.api.metric("spanfold_spans_repeated_total"), repeated + 2);
  });

  it("refuses with a Status that names the cause", async () => {
    for (const [body, headers, status, cause] of [
      ["{", JSON_TYPE, 400, /JSON/],
      ["{}", { "Content-Type": "text/plain" }, 415, /text\/plain/],
      ["{}", { ...JSON_TYPE, "Content-Encoding": "lzma" }, 415, /lzma/],
      ["{}", { ...JSON_TYPE, "Content-Encoding": "gzip" }, 400, /gzip|compress/],
      ["{}", { ...JSON_TYPE, "X-Scope-OrgID": "a/b" }, 400, /tenant/],
      [Buffer.alloc(64 * 2 ** 20 + 1), JSON_TYPE, 413, /64 ?MiB/],
    ]) {
      const reply = await post(body, headers);
      assert.equal(reply.status, status, reply.text);
      assert.match(reply.body.message, cause);
    }
    const reply = await post(Buffer.from([0x0a, 0x7f]), PROTOBUF_TYPE);
    assert.deepEqual([reply.status, reply.headers.get("Content-Type")], [400, "application/x-protobuf"]);
    assert.match(reply.text, /protobuf/);
  });
});

describe("OTLP over gRPC", () => {
  const call = (message, options) => grpcCall(server.grpc, TRACE_EXPORT, message, options);

  it("takes the tenant from the metadata", async () => {
    const { code } = await call(toProtobuf([{ trace: 30 }]), { metadata: { "x-scope-orgid": "acme" } });
    assert.equal(code, GRPC.ok);
    assert.deepEqual(await namesIn(30, server.api.as({ tenant: "acme" })), ["work"]);
    assert.equal((await server.api.request("GET", `traces/${traceId(30)}`)).status, 404);
  });

  Object.entries({ deflate: deflateSync, zstd: zstdFrame }).forEach(([encoding, compress], index) => {
    it(`reads ${encoding}`, async () => {
      const { code, message } = await call(compress(toProtobuf([{ trace: 31 + index }])), { encoding });
      assert.equal(code, GRPC.ok, message);
      assert.deepEqual(await namesIn(31 + index), ["work"]);
    });
  });

  it("reports a partial success", async () => {
    const { code, reply } = await call(toProtobuf([{ trace: 33 }, { trace: 0 }]));
    assert.equal(code, GRPC.ok);
    assert.match(reply.toString(), /trace id/);
  });

  it("refuses damaged bytes and unknown methods", async () => {
    assert.equal((await call(Buffer.from([0x0a, 0x7f]))).code, GRPC.invalid);
    assert.equal((await grpcCall(server.grpc, "/no.Such/Method", Buffer.alloc(0))).code, GRPC.unimplemented);
  });
});
