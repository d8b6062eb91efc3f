// Traces for the page tests. A span's `at` and `took` are milliseconds, `at` from its trace's start.

const MINUTE = 60_000;
const NOW = Date.now();

export const minutesAgo = (minutes) => NOW - minutes * MINUTE;

/** Spans as `api.send` takes them. `error` is the message of one that failed. */
export function trace(number, start, spans) {
  return spans.map(({ at = 0, took = 1, error, events, ...span }) => ({
    service: "app",
    ...span,
    ...(error && { status: "error", message: error }),
    trace: number,
    start: start + at,
    duration: took,
    events: events?.map((event) => ({ ...event, time: start + event.at })),
  }));
}

export const SLOW_ORDER = 0xabcdef0123456789n;
export const FAILED_ORDER = 0xfa11n;

const STACK = "CardError: card declined\n    at charge (payment/charge.js:41:9)";

/** An order takes 60 ms and the time of its fraud check. */
function order(number, start, { check = 20, user = "u1", error } = {}) {
  const exception = { "exception.type": "CardError", "exception.stacktrace": STACK };
  const events = error ? [{ name: "exception", at: 45, attributes: exception }] : [];
  return trace(number, start, [
    { id: 1, service: "frontend", name: "POST /orders", took: check + 60, error, attributes: { "user.id": user } },
    { id: 2, parent: 1, service: "checkout", name: "place order", at: 5, took: check + 50, error },
    { id: 3, parent: 2, service: "cart", name: "read cart", at: 10, took: 10 },
    { id: 4, parent: 3, service: "cart", name: "HGETALL", at: 12, took: 6, attributes: { "db.system": "redis" } },
    { id: 5, parent: 2, service: "payment", name: "charge", at: 30, took: check + 20, error, events },
    { id: 6, parent: 5, service: "payment", name: "fraud check", at: 40, took: check },
    // It ends while the cart is still being read, and so is off the critical path.
    { id: 7, parent: 2, service: "email", name: "warm up", at: 11, took: 2, links: [{ trace: 1000, id: 2 }] },
  ]);
}

/** The slowest traces of the shop are no orders, so that a search must narrow before it sorts. */
function browse(number, start) {
  return trace(number, start, [
    { id: 1, service: "frontend", name: "GET /products", took: number === 1000 ? 9000 : 30 },
    { id: 2, parent: 1, service: "catalog", name: `list page ${number}`, at: 5, took: 20 },
  ]);
}

/** Within the last 30 minutes: 250 traces of 2 spans, and 12 orders of 7. */
export const SHOP = [
  ...Array.from({ length: 250 }, (_, i) => browse(1000 + i, minutesAgo(30) + i * 5000)),
  ...Array.from({ length: 10 }, (_, i) => order(2000 + i, minutesAgo(8) + i * 5000)),
  order(SLOW_ORDER, minutesAgo(20) + 1, { check: 2940, user: "u7" }),
  order(FAILED_ORDER, minutesAgo(15) + 1, { error: "card declined" }),
].flat();

/** A root and its children, one after another. Only the last of them fails. */
export function wideTrace(number, count) {
  const steps = Array.from({ length: count - 1 }, (_, i) => ({
    id: i + 2,
    parent: 1,
    name: `step ${i + 1}`,
    at: 2 * i,
  }));
  steps.at(-1).error = "out of steps";
  return trace(number, minutesAgo(30), [{ id: 1, name: "batch", took: 2 * count }, ...steps]);
}

export function deepTrace(number, depth) {
  const level = (_, i) => ({ id: i + 1, parent: i || undefined, name: `level ${i}`, at: i, took: 2 * (depth - i) });
  return trace(number, minutesAgo(30), Array.from({ length: depth }, level));
}
