import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { startServer } from "../../support/server.js";

let server;
before(async () => {
  server = await startServer();
  await server.api.send([{ id: 1 }, { id: 2, duration: -1 }, { id: 0 }]);
  await server.api.as({ tenant: "other" }).send([{ id: 1 }, { id: 1 }]);
  for (const query of [{}, {}, { limit: -1 }]) await server.api.request("GET", "traces", { query });
});
after(() => server?.stop());

describe("/metrics", () => {
  it("counts what happened", async () => {
    const list = 'method="GET",route="/api/v1/traces"';
    for (const [sample, value] of Object.entries({
      spans_accepted_total: 3,
      spans_repeated_total: 1,
      'spans_rejected_total{reason="span_id"}': 1,
      'repairs_total{reason="end_time"}': 1,
      commit_duration_seconds_count: 2,
      queue_bytes: 0,
      [`requests_total{${list},status="200"}`]: 2,
      [`requests_total{${list},status="400"}`]: 1,
      [`requests_running{${list}}`]: 0,
      [`request_duration_seconds_bucket{${list},le="+Inf"}`]: 3,
      store_up: 1,
      'table_rows{table="spans"}': 3,
      'rollup_uncovered_days{rollup="facets_hourly"}': 0,
    })) {
      assert.equal(await server.api.metric(`spanfold_${sample}`), value, sample);
    }
    for (const sample of [
      "memory_bytes",
      "disk_free_bytes",
      'table_parts{table="spans"}',
      'rollup_bytes{rollup="trace_summary"}',
    ]) {
      assert.ok((await server.api.metric(`spanfold_${sample}`)) > 0, sample);
    }
  });

  it("tells how far behind a tenant's sync is", async () => {
    const worker = server.api.as({ tenant: "synced" });
    const version = new Date(Date.now() - 3_600_000).toISOString();
    await worker.post(
      "activity/sync",
      { checkpoint: {}, pending: { events: 5, users: 2 } },
      { version, synced_at: version },
    );
    assert.equal(await server.api.metric('spanfold_sync_pending_changes{tenant="synced"}'), 7);
    assert.equal(Math.floor((await server.api.metric('spanfold_sync_delay_seconds{tenant="synced"}')) / 3600), 1);
  });

  it("is in Prometheus's format, with no label from a caller's text", async () => {
    await server.api.request("GET", '/api/v1/no"such');
    await server.api.request("GET", "traces/abc");
    const text = await server.api.get("/metrics");
    const family =
      /# HELP (\w+) .+\n# TYPE \1 (?:counter|gauge|histogram)\n(?:\1(?:_bucket|_sum|_count)?(?:{(?:\w+="[^"\\\n]+",?)+})? [\d.e+-]+\n)*/g;
    assert.equal(text.replace(family, ""), "");
    const series = text.match(/^# TYPE \w+|^\w\S+/gm);
    assert.equal(new Set(series).size, series.length);
    assert.doesNotMatch(text, /such|abc/);
  });
});
