// The real SDKs, set up as the docs say, with an ingest token.

import { context, trace } from "@opentelemetry/api";
import { OTLPLogExporter as GrpcExporter } from "@opentelemetry/exporter-logs-otlp-grpc";
import { OTLPLogExporter as JsonExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { OTLPLogExporter as ProtobufExporter } from "@opentelemetry/exporter-logs-otlp-proto";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchLogRecordProcessor, LoggerProvider } from "@opentelemetry/sdk-logs";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import * as Sentry from "@sentry/node";
import { build } from "esbuild";
import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { fileURLToPath } from "node:url";
import { holderOf, startGuarded } from "../access/fixtures.js";
import { until } from "../support/server.js";
import { eventsOf } from "./fixtures.js";
import { dsnOf, startSite } from "./site.js";

const timeoutMillis = 60_000;

let server, token;
before(async () => {
  server = await startGuarded();
  ({ token } = await holderOf(server, "default", "ingest"));
  process.env.OTEL_EXPORTER_OTLP_HEADERS = `Authorization=Bearer%20${token}`;
});
after(() => server.stop());

const dsn = (project) => dsnOf(server, token, project);
const groupsOf = async (service) => (await server.api.get("errors", { service, sort: "count" })).groups;

const EXPORTERS = {
  json: () => new JsonExporter({ url: `${server.url}/v1/logs`, timeoutMillis }),
  protobuf: () => new ProtobufExporter({ url: `${server.url}/v1/logs`, compression: "gzip", timeoutMillis }),
  grpc: () => new GrpcExporter({ url: `http://${server.grpc}`, timeoutMillis }),
};

for (const [service, exporter] of Object.entries(EXPORTERS)) {
  it(`takes OpenTelemetry logs by ${service}, and counts an exception that its span also has once`, async () => {
    const resource = resourceFromAttributes({ "service.name": service });
    const spanExporter = new OTLPTraceExporter({ url: `${server.url}/v1/traces`, timeoutMillis });
    const spans = new BasicTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(spanExporter)] });
    const logs = new LoggerProvider({ resource, processors: [new BatchLogRecordProcessor(exporter())] });
    const logger = logs.getLogger("test");

    const span = spans.getTracer("test").startSpan("work");
    const inSpan = trace.setSpan(context.active(), span);
    span.recordException(new RangeError("too far"));
    span.end();
    logger.emit({ context: inSpan, attributes: { "exception.type": "RangeError", "exception.message": "too far" } });
    logger.emit({ severityNumber: 9, body: "started" });
    for (const job of [1, 2]) {
      logger.emit({ context: inSpan, severityNumber: 17, body: `job ${job} died`, attributes: { job } });
    }
    await spans.shutdown();
    await logs.shutdown();

    const groups = await groupsOf(service);
    assert.deepEqual(
      groups.map(({ type, count }) => `${type} ${count}`),
      ["Error 2", "RangeError 1"],
    );
    const events = await eventsOf(server.api, groups[0]);
    assert.deepEqual(events.map(({ attributes }) => attributes.job).sort(), [1, 2]);
    assert.equal(events[0].trace_id, span.spanContext().traceId);
  });
}

it("takes @sentry/node's exceptions, with their causes, and its messages", async () => {
  Sentry.init({ dsn: dsn(2), release: "2.0", skipOpenTelemetrySetup: true, registerEsmLoaderHooks: false });
  Sentry.setUser({ email: "ada@shop.example" });
  const saveOrder = (id) => new Error(`Order ${id} wasn't saved`, { cause: new TypeError("no connection") });
  for (const id of [1, 2]) Sentry.captureException(saveOrder(id));
  // The SDK compresses an event of this size.
  Sentry.captureMessage("Queue is long", { extra: { queue: "x".repeat(40_000) }, fingerprint: ["queue"] });
  assert.ok(await Sentry.close(timeoutMillis));

  const [thrown, message] = await groupsOf("sentry-2");
  assert.deepEqual([thrown.count, thrown.users, thrown.first_version, message.message], [2, 1, "2.0", "Queue is long"]);
  const [event] = await eventsOf(server.api, thrown);
  assert.deepEqual([event.source, event.user, event.frames[0].function], ["sentry", "ada@shop.example", "saveOrder"]);
  assert.match(event.stack, /Caused by: TypeError: no connection/);
});

it("takes uncaught errors from @sentry/browser on another origin, in one group across builds", async (t) => {
  const contents = `
    import * as Sentry from "@sentry/browser";
    Sentry.init({ dsn: "${dsn(3)}", release: location.search.slice(1), initialScope: { tags: { service: "web" } } });
    Sentry.setUser({ id: "u1" });
    function lineTotal(item) { return item.price; }
    document.querySelector("button").addEventListener("click", function pay() { lineTotal(); });`;
  const resolveDir = fileURLToPath(new URL(".", import.meta.url));
  const script = (await build({ stdin: { contents, resolveDir }, bundle: true, write: false })).outputFiles[0].text;
  const builds = ["41d8a0b7", "9f27c4e1"];
  const { url: origin, page } = await startSite(t, ({ url }, response) => {
    const html = `<!doctype html><button>Pay</button><script src="/app.${url.slice(-8)}.js"></script>`;
    response.end(url.endsWith(".js") ? (url.includes(builds[1]) ? "\n\n" : "") + script : html);
  });

  const address = `${origin}/cart`;
  for (const hash of builds) {
    await page.goto(`${address}?${hash}`);
    await page.getByRole("button").click();
    await until(async () => (await server.api.get("errors", { version: hash })).total_groups);
  }
  const [group, ...others] = await groupsOf("web");
  assert.deepEqual(others, []);
  assert.deepEqual([group.type, group.count, group.users, group.versions.distinct], ["TypeError", 2, 1, 2]);
  assert.deepEqual(group.urls.top, [{ value: address, count: 2 }]);
  assert.match(group.browsers.top[0].value, /Chrom/);
  assert.equal((await eventsOf(server.api, group))[0].frames[0].function, "lineTotal");
});
