// Builds OTLP JSON from short descriptions.

const KINDS = ["unspecified", "internal", "server", "client", "producer", "consumer"];
const STATUSES = ["unset", "ok", "error"];

/** A number as an id in hex. A string is left as it is. */
const id = (value, digits) => (typeof value === "string" ? value : value.toString(16).padStart(digits, "0"));
export const traceId = (value) => id(value, 32);
export const spanId = (value) => id(value, 16);

/** Nanoseconds from a BigInt of them, from a number of milliseconds, a Date or RFC 3339. */
export function nanos(time) {
  if (typeof time === "bigint") return time;
  if (typeof time !== "number") return nanos(new Date(time).getTime());
  return BigInt(Math.trunc(time)) * 1_000_000n + BigInt(Math.round((time % 1) * 1e6));
}

function anyValue(value) {
  if (value === null) return {};
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return { intValue: String(value) };
  if (typeof value === "number") return { doubleValue: Number.isFinite(value) ? value : String(value) };
  if (value instanceof Uint8Array) return { bytesValue: Buffer.from(value).toString("base64") };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return { kvlistValue: { values: keyValues(value) } };
}

export function keyValues(attributes = {}) {
  return Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) }));
}

// One default for the whole run, so that the same description is the same span.
const A_MINUTE_AGO = Date.now() - 60_000;

function toSpan({ trace = 1, id = 1, parent, name = "work", start = A_MINUTE_AGO, duration = 1, ...span }) {
  return {
    traceId: traceId(trace),
    spanId: spanId(id),
    parentSpanId: parent === undefined ? undefined : spanId(parent),
    name,
    traceState: span.state,
    kind: KINDS.indexOf(span.kind ?? "internal"),
    startTimeUnixNano: String(nanos(start)),
    endTimeUnixNano: String(nanos(start) + nanos(duration)),
    status: { code: STATUSES.indexOf(span.status ?? "unset"), message: span.message },
    attributes: keyValues(span.attributes),
    events: span.events?.map((event) => ({
      name: event.name,
      timeUnixNano: String(nanos(event.time ?? start)),
      attributes: keyValues(event.attributes),
    })),
    links: span.links?.map((link) => ({
      traceId: traceId(link.trace),
      spanId: spanId(link.id),
      attributes: keyValues(link.attributes),
    })),
  };
}

/**
 * An ExportTraceServiceRequest. Each span is `{trace, id, parent, name, service, resource, start, duration, kind,
 * status, message, state, attributes, events, links}`, all optional. Times and durations are as `nanos` takes them.
 */
export function toRequest(spans) {
  const byResource = new Map();
  for (const span of spans) {
    const attributes = keyValues({ "service.name": span.service ?? "shop", ...span.resource });
    const key = JSON.stringify(attributes);
    if (!byResource.has(key)) byResource.set(key, { resource: { attributes }, scopeSpans: [{ spans: [] }] });
    byResource.get(key).scopeSpans[0].spans.push(toSpan(span));
  }
  return { resourceSpans: [...byResource.values()] };
}
