// A client of the server's HTTP API. Each server of server.js has one.

import assert from "node:assert/strict";
import { toRequest } from "./otlp.js";

let tenants = 0;

/** Calls one server as one caller. */
export class Api {
  constructor(url, { tenant, token } = {}) {
    Object.assign(this, { url, tenant, token });
  }

  /** The same server as another tenant, or with a token. */
  as(caller) {
    return new Api(this.url, { tenant: this.tenant, token: this.token, ...caller });
  }

  /** The same server as a tenant that has no data. */
  asNewTenant() {
    return this.as({ tenant: `new-${++tenants}` });
  }

  /**
   * Gives `{status, headers, text, body}`, where `body` is parsed if it is JSON. `path` is under /api/v1 unless it
   * starts with a slash. `query` is a string or an object, in which an array repeats its key. `json` is a body.
   */
  async request(method, path, { query = {}, json, body = JSON.stringify(json), headers, ...init } = {}) {
    const pairs = (object) => Object.entries(object).flatMap(([key, values]) => [values].flat().map((v) => [key, v]));
    const search = typeof query === "string" ? query : String(new URLSearchParams(pairs(query)));
    const response = await fetch(
      `${this.url}${path.startsWith("/") ? "" : "/api/v1/"}${path}${search && `?${search}`}`,
      {
        method,
        body,
        headers: {
          ...(json !== undefined && { "Content-Type": "application/json" }),
          ...(this.tenant && { "X-Scope-OrgID": this.tenant }),
          ...(this.token && { Authorization: `Bearer ${this.token}` }),
          ...headers,
        },
        ...init,
      },
    );
    const text = await response.text();
    const isJson = text && response.headers.get("Content-Type")?.startsWith("application/json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  /** The body of a reply that must be a success. */
  async expect(method, path, options) {
    const reply = await this.request(method, path, options);
    assert.ok(reply.status < 300, `${method} ${path} answered ${reply.status}: ${reply.text}`);
    return reply.body ?? reply.text;
  }

  get(path, query) {
    return this.expect("GET", path, { query });
  }

  post(path, json, query) {
    return this.expect("POST", path, { json, query });
  }

  /** Stores spans as otlp.js describes them. */
  send(spans) {
    return this.post("/v1/traces", toRequest(spans));
  }

  /** Stores rows of an activity table. */
  uploadCsv(table, body) {
    return this.expect("POST", `activity/rows/${table}`, { body, headers: { "Content-Type": "text/csv" } });
  }

  /** One sample of /metrics, by its name and labels: `spanfold_spans_rejected_total{reason="span_id"}`. */
  async metric(sample) {
    const line = (await this.get("/metrics")).split("\n").find((text) => text.startsWith(`${sample} `));
    assert.ok(line, `/metrics has no ${sample}`);
    return Number(line.slice(sample.length));
  }
}
