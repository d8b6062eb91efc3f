// How periods and their figures are written and drawn.

import type { Chart } from "../../components/timePlot";
import { formatBriefDuration, formatCompact, formatDuration, formatPercent } from "../../lib/format";
import { addDays, DAY, formatDate, formatMonth, parseTime, startOfDay, type Zone } from "../../lib/time";
import type { TimeRange } from "../../lib/timeWindow";
import type { DoraMeasure, Interval } from "./types";

type Scale = Pick<Chart, "format" | "formatMark" | "whole" | "steps">;

const MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720];
const DAYS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000];

const SECONDS: Scale = {
  format: (seconds) => formatDuration(seconds * 1e9),
  formatMark: (seconds) => formatBriefDuration(seconds * 1e9),
  steps: [1, 5, 15, 30, ...MINUTES.map((minutes) => minutes * 60), ...DAYS.map((days) => days * 86_400)],
};

export const SCALES: Record<DoraMeasure | "count", Scale> = {
  count: { format: formatCompact, whole: true },
  deployment_frequency: { format: (perDay) => formatCompact(Number(perDay.toPrecision(3))) },
  lead_time_s: SECONDS,
  time_to_restore_s: SECONDS,
  change_failure_rate: { format: (rate) => formatPercent(rate, 1) },
};

const LENGTHS: Record<Interval, number> = { day: DAY, week: 7 * DAY, month: (365.25 / 12) * DAY };

type Axis = Pick<Chart, "range" | "times" | "step" | "periods">;

/** For periods that start on these dates. One that reaches beyond `window` gets an asterisk. */
export function periodAxis(dates: string[], interval: Interval, zone: Zone, window?: TimeRange): Axis {
  const startOf = (date: string) => parseTime(startOfDay(date, zone));
  const times = dates.map(startOf);
  const step = LENGTHS[interval];
  const isCut = (date: string) =>
    window && (startOf(date) < window.start || startOf(dateAfter(date, interval)) > window.end);
  return {
    times,
    step,
    range: { start: times[0] ?? 0, end: (times.at(-1) ?? 0) + step },
    periods: dates.map((date) => nameOf(parseTime(date), interval) + (isCut(date) ? "*" : "")),
  };
}

function nameOf(start: number, interval: Interval): string {
  if (interval !== "month") return formatDate(start, "utc");
  return `${formatMonth(start, "utc")} ${new Date(start).getUTCFullYear()}`;
}

function dateAfter(start: string, interval: Interval): string {
  return interval === "month" ? `${addDays(start, 31).slice(0, 8)}01` : addDays(start, LENGTHS[interval] / DAY);
}
