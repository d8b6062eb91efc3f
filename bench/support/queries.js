// Picks the windows and the traces to ask about, and times the answers.

import { timeCalls } from "./measure.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The stretch of `length` that ended at the last whole minute. */
export function lastOf(length) {
  const to = Date.now() - (Date.now() % MINUTE);
  return { from: to - length, to };
}

/** The last day whose edges the map keeps: it does so for an hour once the next one is over too. */
export function closedDay() {
  const to = Date.now() - (Date.now() % HOUR) - HOUR;
  return { from: to - DAY, to };
}

/** The `i`th of many windows within `window`, nearly as long, with both edges off every bucket's. */
export function ragged({ from, to }, i) {
  const inset = (prime) => ((i + 1) * prime) % Math.min(HOUR, (to - from) / 20);
  return { from: Math.round(from + inset(1_299_709)), to: Math.round(to - inset(1_046_527)) };
}

export const asQuery = ({ from, to }) => ({ from: new Date(from).toISOString(), to: new Date(to).toISOString() });

/** Asks a route about the `i`th ragged window. */
export const ask = (api, route, window, i, query) => api.get(route, { ...asQuery(ragged(window, i)), ...query });

export const timeRoute = (api, route, window, query, count = 20) =>
  timeCalls(count, (i) => ask(api, route, window, i, query));

export const timeOneTrace = (api, load) => timeCalls(200, (i) => api.get(`traces/${pickTrace(load, i)}`));

/** The `i`th of many ids from all over a load. */
export const pickTrace = ({ traceIds }, i) => traceIds[(i * 7919) % traceIds.length];
