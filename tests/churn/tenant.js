// One tenant's data, changed in the server and in memory alike.

import { groupBy, linked, NAMES, SERVICES } from "../api/tempo/model.js";
import { toLogs } from "../errors/fixtures.js";
import { spanId } from "../support/otlp.js";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** The traces begin in the last hours of a day, which then expires, and go on through two more. */
export const EXPIRY = Date.now() - (Date.now() % DAY) - 3 * DAY;
export const [FIRST, LAST] = [EXPIRY - 6 * HOUR, EXPIRY + 2 * DAY];

const TRACES = 200;

export class Tenant {
  /** Stored spans, of which a pin keeps the `#expired` ones. */
  spans = [];
  #expired = [];
  #unsent;
  #pins = new Set();
  #gone = [];

  constructor(name, model) {
    Object.assign(this, { name, model });
    const traces = model.traces(TRACES, FIRST, (LAST - FIRST) / 2);
    this.#unsent = traces.flat().map((span) => this.#dressed(span, model.pick(traces)));
  }

  /** Adds what the facets, the map, errors and erasure go by. */
  #dressed(span, otherTrace) {
    const sometimes = (key, values) => this.model.pick([{}, { [key]: this.model.pick(values) }]);
    const resource = {
      ...sometimes("deployment.environment.name", ["test", "live"]),
      ...sometimes("service.version", ["1.0", "1.1"]),
      ...sometimes("service.namespace", ["shop"]),
      ...sometimes("process.pid", [7, 8]),
    };
    const attributes = {
      ...sometimes("http.request.method", ["PUT", "POST"]),
      ...sometimes("http.response.status_code", [200, 404, 503]),
      ...sometimes("thread.id", [1, 2]),
      ...sometimes("db.system.name", ["sql"]),
      ...sometimes("user.id", [this.#anyOf("user")]),
      batch: this.#anyOf("batch"),
      "error.fingerprint": spanId(1 + SERVICES.indexOf(span.service) * NAMES.length + NAMES.indexOf(span.name)),
    };
    return {
      ...span,
      kind: this.model.pick([span.kind, span.kind, span.kind, "consumer"]),
      resource: { ...span.resource, ...resource },
      attributes: { ...span.attributes, ...attributes },
      links: this.#some(otherTrace, 0.1).map(({ trace, id }) => ({ trace, id })),
      hasLog: this.model.random() < 0.3,
    };
  }

  #anyOf = (kind) => `${kind}-${Math.floor(this.model.random() * 150)}`;
  #some = (items, share) => items.filter(() => this.model.random() < share);

  /** Each as a list of spans, and as `linked` makes them. */
  get traces() {
    return (this.spans.traces ??= [...groupBy(this.spans, (span) => span.trace).values()].map(linked));
  }

  /** What opens by its id. */
  spansOf(trace) {
    return [...this.spans, ...this.#expired].filter((span) => span.trace === trace);
  }

  /** All of the day that will expire, and half of the rest. */
  async fill(api) {
    await this.#send(api, (span) => span.start < EXPIRY || this.model.random() < 0.5);
    for (const [{ trace }] of this.#some(this.traces, 0.03)) await this.#pin(api, trace);
  }

  change(api) {
    const changes = {
      arrival: () => this.#send(api, () => this.model.random() < 0.05),
      pin: () => this.#pin(api, this.model.pick(this.spans.filter(({ start }) => start >= EXPIRY)).trace),
      merge: () => api.post("store/merge"),
      batch: async () => {
        const value = this.#anyOf("batch");
        await api.post("erase", { attr: `batch=${value}` });
        this.#remove((span) => span.attributes.batch === value);
      },
      user: async () => {
        // Whether a span that is expiring just now still names its trace's user is open.
        const user = this.#anyOf("user");
        const named = [...this.spans, ...this.#expired].filter((span) => span.attributes["user.id"] === user);
        if (named.some((span) => span.start < EXPIRY && !this.#pins.has(span.trace))) return;
        // So is whether an error took the user from its ancestor before that went, and is now erased without its span.
        const mayBeInherited = ({ trace, attributes }) =>
          attributes["user.id"] === user && this.spans.some((span) => span.trace === trace && span.status === "error");
        if (this.#gone.some(mayBeInherited)) return;
        await api.post("erase", { user });
        this.#remove((span) => named.some(({ trace }) => trace === span.trace));
      },
    };
    return changes[this.model.pick([...Array(4).fill("arrival"), ...Object.keys(changes)])]();
  }

  expire() {
    this.#gone.push(...this.spans.filter(({ start }) => start < EXPIRY));
    this.#expired = this.spans.filter(({ start, trace }) => start < EXPIRY && this.#pins.has(trace));
    this.spans = this.spans.filter(({ start }) => start >= EXPIRY);
  }

  /** Sends the due spans with their logs, and some stored ones again. */
  async #send(api, isDue) {
    const due = this.#unsent.filter(isDue);
    const repeats = this.#some(this.spans, 0.01).filter(({ start }) => start >= EXPIRY);
    const spans = [...due, ...repeats];
    const logs = spans
      .filter((span) => span.hasLog)
      .map(({ trace, id, start, attributes: { batch } }) => {
        return { trace, span: id, time: start, severity: 9, body: id, attributes: { batch } };
      });
    await Promise.all([api.send(spans), api.post("/v1/logs", toLogs(logs))]);
    this.#unsent = this.#unsent.filter((span) => !due.includes(span));
    this.spans = [...this.spans, ...due];
  }

  /** A trace that is pinned while one of its days expires may or may not keep that day. */
  async #pin(api, trace) {
    if (this.isExpiring && this.spansOf(trace).some(({ start }) => start < EXPIRY)) return;
    await api.expect("PUT", `traces/${trace}/pin`);
    this.#pins.add(trace);
  }

  /** They may arrive again, unless their day is to expire. */
  #remove(isErased) {
    this.#gone.push(...this.spans.filter(isErased));
    this.#unsent.push(...this.spans.filter((span) => isErased(span) && span.start >= EXPIRY));
    this.spans = this.spans.filter((span) => !isErased(span));
    this.#expired = this.#expired.filter((span) => !isErased(span));
  }
}
