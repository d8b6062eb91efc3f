// A chart as the pages describe it, turned into uPlot's terms.

import uPlot from "uplot";
import { formatClock, formatDate, MINUTE, type Zone } from "../lib/time";
import type { TimeRange } from "../lib/timeWindow";

export interface Chart {
  shape: "bars" | "lines";
  range: TimeRange;
  /** Each bucket's start, ascending. */
  times: number[];
  /** A bucket's length in milliseconds. */
  step: number;
  series: Series[];
  format: (value: number) => string;
  /** The values are counts, so the axis has no fractions. */
  whole?: boolean;
}

export interface Series {
  label: string;
  /** One of the `--series-*` tokens. */
  color: `--${string}`;
  /** One for each bucket; null leaves a gap. */
  values: (number | null)[];
  /** The figure for the whole range. */
  summary?: string;
}

/** The plot's place within the canvas. It is fixed, so that overlays can share it without asking uPlot. */
export const PLOT_INSET = { top: 8, right: 14, bottom: 22, left: 50 };

const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();

/** uPlot centres a bar on its time, so each bucket is plotted at its middle. */
export function plotData({ times, step, series }: Chart): uPlot.AlignedData {
  return [times.map((time) => time + step / 2), ...series.map(({ values }) => values)];
}

export function plotOptions(chart: Chart, zone: Zone): Omit<uPlot.Options, "width" | "height"> {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(name);
  const axis: uPlot.Axis = { stroke: token("--muted"), font: `10px ${token("--sans")}`, ticks: { show: false } };
  return {
    ms: 1,
    tzDate: zone === "utc" ? (time) => uPlot.tzDate(new Date(time), "Etc/UTC") : (time) => new Date(time),
    padding: [PLOT_INSET.top, PLOT_INSET.right, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { range: [chart.range.start, chart.range.end] },
      y: { range: (_plot, _min, max) => [0, max > 0 ? max * 1.05 : 1] },
    },
    axes: [
      {
        ...axis,
        size: PLOT_INSET.bottom,
        space: 64,
        grid: { show: false },
        values: (_plot, ticks, _axis, _space, interval) => ticks.map((time) => formatTick(time, interval, zone)),
      },
      {
        ...axis,
        size: PLOT_INSET.left,
        space: 17,
        incrs: chart.whole ? WHOLE_STEPS : undefined,
        grid: { stroke: token("--line"), width: 1 },
        values: (_plot, ticks) => ticks.map((value) => chart.format(value)),
      },
    ],
    series: [
      {},
      ...chart.series.map(({ color, values }) => (chart.shape === "bars" ? bars : line)(token(color), values)),
    ],
  };
}

function formatTick(time: number, interval: number, zone: Zone): string {
  if (formatClock(time, zone) === "00:00:00") return formatDate(time, zone);
  return formatClock(time, zone, interval < MINUTE ? "second" : "minute");
}

function bars(color: string): uPlot.Series {
  return { fill: color, width: 0, points: { show: false }, paths: uPlot.paths.bars?.({ size: [0.8, 32] }) };
}

function line(color: string, values: Series["values"]): uPlot.Series {
  // A value between two gaps makes no line, so it gets a dot.
  const alone = values.flatMap((_, i) => ((values[i - 1] ?? values[i + 1] ?? null) === null ? [i] : []));
  return { stroke: color, width: 1.25, points: { show: false, filter: alone, size: 4, fill: color } };
}
