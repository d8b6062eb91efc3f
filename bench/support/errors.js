// Makes up a site's errors, no two with the same message, and sends them as OTLP logs for the server to group.

import { keyValues } from "../../tests/support/otlp.js";

const EVENTS_A_REQUEST = 5000;
const CONNECTIONS = 4;

const TYPES = ["TypeError", "ApiError", "RangeError", "TimeoutError", "ChunkLoadError"];
const BROWSERS = [
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36",
  "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
  "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Safari/605.1.15",
];

/** A number in [0, 1) that follows from `event` and `purpose` alone. */
function chance(event, purpose) {
  let bits = Math.imul(event + 1, 0x9e3779b1) ^ Math.imul(purpose + 1, 0x632be5ab);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Every group gets one event, evenly over the window. The other events go to the groups by Zipf's law. */
function groupOf(event, { events, groups }) {
  const inTurn = Math.floor((event * groups) / events);
  const isTurn = inTurn < Math.floor(((event + 1) * groups) / events);
  return isTurn ? inTurn : Math.floor(groups ** chance(event, 0)) - 1;
}

function logRecord(event, plan) {
  const { events, users, window } = plan;
  const pick = (count, purpose) => Math.floor(chance(event, purpose) * count);
  const group = groupOf(event, plan);
  const script = "https://cdn.shop.example/assets";
  return {
    timeUnixNano: `${window.from + Math.floor(((window.to - window.from) * event) / events)}000000`,
    attributes: keyValues({
      "exception.type": TYPES[group % TYPES.length],
      "exception.message": `Couldn't load order ${event} after ${pick(9000, 1)} ms`,
      "exception.stacktrace": `at load${group} (${script}/cart-41d8a0b7.js:${pick(900, 2)}:17)
    at render (${script}/main-9f27c4e1.js:12:5)
    at workLoop (${script}/vendor-c03be512.js:7:90)`,
      "user.id": `user-${pick(users, 3)}`,
      "url.full": `https://shop.example/products/${pick(1000, 4)}?visit=${event}`,
      "user_agent.original": BROWSERS[pick(BROWSERS.length, 5)],
    }),
  };
}

/** Sends `events` errors in `groups` groups from up to `users` users over `window`, oldest first, in ten releases. */
export async function sendErrors(api, plan) {
  let next = 0;
  const sendInTurn = async () => {
    while (next < plan.events) {
      const first = next;
      next = Math.min(next + EVENTS_A_REQUEST, plan.events);
      const logRecords = Array.from({ length: next - first }, (_, i) => logRecord(first + i, plan));
      const release = `5.${Math.floor((10 * first) / plan.events)}.0`;
      const resource = { attributes: keyValues({ "service.name": "storefront", "service.version": release }) };
      await api.post("/v1/logs", { resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] });
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, sendInTurn));
}
