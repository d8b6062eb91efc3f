// A chart as the pages describe it, turned into uPlot's terms.

import uPlot from "uplot";
import { formatClock, formatDate, MINUTE, type Zone } from "../lib/time";
import type { TimeRange } from "../lib/timeWindow";

export interface Chart {
  /** The bars of several series are stacked. */
  shape: "bars" | "lines";
  range: TimeRange;
  /** Each bucket's start, ascending. */
  times: number[];
  /** A bucket's length in milliseconds. */
  step: number;
  series: Series[];
  format: (value: number) => string;
  /** For the axis, where `format` is too long. */
  formatMark?: (value: number) => string;
  /** The values are counts, so the axis has no fractions. */
  whole?: boolean;
  /** The distances between the axis's marks, where round numbers won't do: 60 and 3600 for seconds, say. */
  steps?: number[];
  /** Names each bucket, where they are days, weeks or months of the calendar rather than stretches of the clock. */
  periods?: string[];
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

const LABEL_WIDTH = 68;
const MOST_DOTS = 100;
const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();

/** uPlot centres a bar on its time, so each bucket is plotted at its middle. */
function middles({ times, step }: Chart): number[] {
  return times.map((time) => time + step / 2);
}

/** The series in the order of drawing. A stack is drawn as running totals, the tallest first. */
function layers({ shape, series }: Chart): Series[] {
  if (shape === "lines") return series;
  let totals: number[] = [];
  return series
    .map((layer) => {
      totals = layer.values.map((value, bucket) => (value ?? 0) + (totals[bucket] ?? 0));
      return { ...layer, values: totals };
    })
    .reverse();
}

export function plotData(chart: Chart): uPlot.AlignedData {
  return [middles(chart), ...layers(chart).map(({ values }) => values)];
}

export function plotOptions(chart: Chart, zone: Zone): Omit<uPlot.Options, "width" | "height"> {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(name);
  const axis: uPlot.Axis = { stroke: token("--muted"), font: `10px ${token("--sans")}`, ticks: { show: false } };
  const draw = chart.shape === "bars" ? bars : chart.periods ? dottedLine : line;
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
        grid: { show: false },
        ...(chart.periods ? periodAxis(middles(chart), chart.periods) : clockAxis(zone)),
      },
      {
        ...axis,
        size: PLOT_INSET.left,
        space: chart.periods ? 26 : 17,
        incrs: chart.steps ?? (chart.whole ? WHOLE_STEPS : undefined),
        grid: { stroke: token("--line"), width: 1 },
        values: (_plot, ticks) => ticks.map((value) => (chart.formatMark ?? chart.format)(value)),
      },
    ],
    series: [{}, ...layers(chart).map(({ color, values }) => draw(token(color), values))],
  };
}

function clockAxis(zone: Zone): uPlot.Axis {
  return {
    space: LABEL_WIDTH,
    values: (_plot, ticks, _axis, _space, interval) => ticks.map((time) => formatTick(time, interval, zone)),
  };
}

/** As many of the names as fit, each beneath its own bucket. */
function periodAxis(places: number[], names: string[]): uPlot.Axis {
  return {
    splits: ({ width }) => {
      const stride = Math.ceil((places.length * LABEL_WIDTH) / (width - PLOT_INSET.left - PLOT_INSET.right));
      return places.filter((_, bucket) => bucket % stride === 0 && bucket + stride / 2 <= places.length);
    },
    values: (_plot, ticks) => ticks.map((place) => names[places.indexOf(place)] ?? ""),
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

/** For periods, of which many may have no value: the dots show which have one. */
function dottedLine(color: string, values: Series["values"]): uPlot.Series {
  const show = values.filter((value) => value !== null).length <= MOST_DOTS;
  return { stroke: color, width: 1.5, spanGaps: true, points: { show, size: 5, fill: color } };
}
