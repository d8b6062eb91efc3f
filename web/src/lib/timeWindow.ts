import { formatClock, formatDate, formatTime, MINUTE, parseTime, SECOND, toRfc3339, type Zone } from "./time";

/** As the API takes it: each end is RFC 3339, a date, Unix seconds, `now` or `now-1h`. */
export interface TimeWindow {
  from: string;
  to: string;
}

/** Half-open, in milliseconds. */
export interface TimeRange {
  start: number;
  end: number;
}

export const LAST_HOUR = last("1h");
export const ALL_TIME: TimeWindow = { from: "1970-01-01", to: "now" };
/** Also what a clock that runs ahead has dated. The server takes nothing later. */
export const EVERY_DATE: TimeWindow = { from: ALL_TIME.from, to: "now+1d" };

const RELATIVE = /^now(?:-(\d+)([smhd]))?$/;
const UNIT_NAMES: Record<string, string> = { s: "second", m: "minute", h: "hour", d: "day" };

export function last(length: string): TimeWindow {
  return { from: `now-${length}`, to: "now" };
}

export function sameWindow(a: TimeWindow, b: TimeWindow): boolean {
  return a.from === b.from && a.to === b.to;
}

export function isRelative(bound: string): boolean {
  return RELATIVE.test(bound);
}

/** NaN for a bound that moves with the clock, or is no time at all. */
export function fixedBound(bound: string): number {
  if (/^\d{1,11}(\.\d+)?$/.test(bound)) return Number(bound) * SECOND;
  return /^\d{4}-/.test(bound) ? parseTime(bound) : NaN;
}

/** The range that a reply's `meta` names. */
export function toRange({ from, to }: TimeWindow): TimeRange {
  return { start: parseTime(from), end: parseTime(to) };
}

/** Widened to whole seconds, which keeps links short. */
export function toWindow({ start, end }: TimeRange): TimeWindow {
  return {
    from: toRfc3339(Math.floor(Math.max(0, start) / SECOND) * SECOND),
    to: toRfc3339(Math.ceil(end / SECOND) * SECOND),
  };
}

/** Whole minutes, from `before` an instant to `after` it. */
export function windowAround(time: number, before: number, after: number): TimeWindow {
  const nextMinute = (Math.floor(time / MINUTE) + 1) * MINUTE;
  return toWindow({ start: nextMinute - before, end: nextMinute + after });
}

export function describeWindow(window: TimeWindow, zone: Zone): string {
  if (sameWindow(window, ALL_TIME) || sameWindow(window, EVERY_DATE)) return "All time";
  const [, count, unit = ""] = RELATIVE.exec(window.from) ?? [];
  if (count && window.to === "now") {
    const name = UNIT_NAMES[unit] ?? unit;
    return count === "1" ? `Last ${name}` : `Last ${count} ${name}s`;
  }
  const start = fixedBound(window.from);
  const end = fixedBound(window.to);
  const precision = start % MINUTE || end % MINUTE ? "second" : "minute";
  const from = Number.isNaN(start) ? window.from : formatTime(start, zone, precision);
  if (Number.isNaN(end)) return `${from} – ${window.to}`;
  const sameDay = !Number.isNaN(start) && formatDate(start, zone) === formatDate(end, zone);
  return `${from} – ${(sameDay ? formatClock : formatTime)(end, zone, precision)}`;
}
