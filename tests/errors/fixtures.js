// Errors for the tests, as spans (../support/otlp.js), as OTLP logs and in Sentry's envelopes.

import { keyValues, nanos, spanId, traceId } from "../support/otlp.js";

const FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0";
export const STACK = `CardError: declined
    at charge (/app/src/gateway.js:12:9)
    at Layer.handle (/app/node_modules/express/layer.js:95:5)`;

const START = Date.now() - 600_000;

/** The `n`th span whose card was declined. */
export function declined(n, { version = "1.0", start = START + n * 1000 } = {}) {
  const exception = {
    "exception.type": "CardError",
    "exception.message": `Card of order ${n} was <b>declined</b>`,
    "exception.stacktrace": STACK,
  };
  return {
    trace: n,
    name: "charge",
    service: "pay",
    resource: { "service.version": version },
    start,
    status: "error",
    attributes: {
      "user.id": `u${n % 2}`,
      "url.full": `https://shop.example/pay?n=${n}`,
      "user_agent.original": FIREFOX,
    },
    events: [{ name: "exception", attributes: exception }],
  };
}

/** An ExportLogsServiceRequest. Each record is `{body, severity, time, attributes, trace, span, eventName}`. */
export function toLogs(records) {
  const logRecords = records.map(({ body, severity = 17, time = START, attributes, trace, span, eventName }) => ({
    traceId: trace && traceId(trace),
    spanId: span && spanId(span),
    eventName,
    timeUnixNano: String(nanos(time)),
    severityNumber: severity,
    body: body && { stringValue: body },
    attributes: keyValues(attributes),
  }));
  return {
    resourceLogs: [{ resource: { attributes: keyValues({ "service.name": "jobs" }) }, scopeLogs: [{ logRecords }] }],
  };
}

/** The body of a Sentry envelope with one item. */
export const toEnvelope = (header, type, item) =>
  [header, { type }, item].map((line) => JSON.stringify(line)).join("\n");

/** The events of a group, newest first. */
export const eventsOf = async (api, { fingerprint }) => (await api.get(`errors/${fingerprint}/events`)).events;

/** For each group that the query lists, its events. */
export async function eventsByGroup(api, query) {
  const { groups } = await api.get("errors", query);
  return Promise.all(groups.map((group) => eventsOf(api, group)));
}
