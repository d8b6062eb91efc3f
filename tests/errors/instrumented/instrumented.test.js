// OpenTelemetry's auto-instrumentation for Node.js, as it comes.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { settles, startServer } from "../../support/server.js";

const SHOP = fileURLToPath(new URL("shop.cjs", import.meta.url));

test("six throws that pass up through three services are one origin, with three users", async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const start = async (service, ...next) => {
    const env = {
      ...{ NODE_ENV: "test", OTEL_SERVICE_NAME: service, OTEL_EXPORTER_OTLP_ENDPOINT: server.url },
      ...{ OTEL_METRICS_EXPORTER: "none", OTEL_NODE_RESOURCE_DETECTORS: "env" },
    };
    const args = ["--require", "@opentelemetry/auto-instrumentations-node/register", SHOP, ...next];
    const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
    t.after(() => child.kill("SIGKILL"));
    for (;;) {
      const [url] = /http:\S+/.exec(await once(child.stdout, "data")) ?? [];
      if (url) return url;
    }
  };
  const web = await start("web", await start("orders", await start("payment")));
  for (let order = 0; order < 6; order++)
    assert.equal((await fetch(`${web}/orders/${order}?user=u${order % 3}`)).status, 502);

  const summary = async () => {
    const { groups } = await server.api.get("errors");
    const serviceOf = (cause) => groups.find(({ fingerprint }) => fingerprint === cause)?.service;
    return groups
      .map(({ service, type, count, users, caused_by: cause }) => [service, type, count, users, serviceOf(cause)])
      .sort();
  };
  await settles(summary, [
    ["orders", "Error", 6, 3, "payment"],
    ["payment", "RangeError", 6, 3, undefined],
  ]);
});
