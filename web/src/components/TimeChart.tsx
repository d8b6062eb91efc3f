import "uplot/dist/uPlot.min.css";
import "./TimeChart.css";

import { useEffect, useRef, type ReactNode } from "react";
import uPlot from "uplot";
import { useSize } from "../hooks/useSize";
import { percent } from "../lib/math";
import { DAY, formatDate, formatTime, MINUTE } from "../lib/time";
import type { TimeRange } from "../lib/timeWindow";
import { useTheme, useZone } from "../state/preferences";
import { createStore, useStore } from "../state/store";
import { RangeSelector } from "./RangeSelector";
import { PLOT_INSET, plotData, plotOptions, type Chart } from "./timePlot";

interface Props {
  title: string;
  /** Keep it the same object between renders: a new one redraws the canvas. */
  chart: Chart;
  markers?: Marker[];
  onZoom?: (range: TimeRange) => void;
  /** Shown between the title and the plot. */
  children?: ReactNode;
}

/** Something that happened at one instant, such as a deployment. */
export interface Marker {
  time: number;
  label: string;
}

/** The time under the pointer, which every chart on the page marks. */
const hoveredTime = createStore<number | null>(null);

/** Bars or lines over time. The legend gives each series' summary, or its value under the pointer. */
export function TimeChart({ title, chart, markers = [], onZoom, children }: Props) {
  const { range, times, step, series, format, periods } = chart;
  const host = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(host);
  const theme = useTheme();
  const zone = useZone();

  // The theme is a dependency because a canvas takes its colours when it is drawn.
  useEffect(() => {
    if (!host.current || width === 0) return;
    const plot = new uPlot({ ...plotOptions(chart, zone), width, height }, plotData(chart), host.current);
    return () => plot.destroy();
  }, [chart, width, height, zone, theme]);

  useEffect(() => () => hoveredTime.set(null), []);

  const length = range.end - range.start;
  const timeAt = (fraction: number) => range.start + fraction * length;
  const placeOf = (time: number) => percent((time - range.start) / length);
  const isInRange = (time: number) => time >= range.start && time <= range.end;
  const pointed = useStore(hoveredTime);
  const hovered = pointed !== null && isInRange(pointed) ? pointed : null;
  const bucket = hovered === null ? -1 : times.findLastIndex((time) => time <= hovered);
  const bucketTime = times[bucket];
  const describeBucket = (time: number) =>
    step >= DAY ? formatDate(time, zone) : formatTime(time, zone, step >= MINUTE ? "minute" : "second");

  return (
    <figure className="time-chart" aria-label={title}>
      <figcaption>
        <span className="time-chart-title">{title}</span>
        {series.map(({ label, color, values, summary }, index) => {
          const value = values[bucket];
          return (
            <span key={index} className="time-chart-legend figure">
              {series.length > 1 && <i className="swatch" style={{ background: `var(${color})` }} />}
              {series.length > 1 && <span className="muted">{label}</span>}
              {value === undefined ? summary : value === null ? "–" : format(value)}
            </span>
          );
        })}
      </figcaption>
      {children}
      <div className="time-chart-body">
        <div ref={host} className="time-chart-canvas" />
        {hovered !== null && bucketTime !== undefined && (
          <div className="time-chart-cursor" style={PLOT_INSET}>
            <i style={{ left: placeOf(hovered) }} />
            <span className="figure" data-side={hovered < timeAt(0.5) ? "right" : "left"}>
              {periods?.[bucket] ?? describeBucket(bucketTime)}
            </span>
          </div>
        )}
        <RangeSelector
          style={PLOT_INSET}
          onHover={(fraction) => hoveredTime.set(fraction === null ? null : timeAt(fraction))}
          onSelect={onZoom && ((start, end) => onZoom({ start: timeAt(start), end: timeAt(end) }))}
        />
        <div className="time-chart-markers" style={PLOT_INSET}>
          {markers
            .filter(({ time }) => isInRange(time))
            .map(({ time, label }, index) => {
              const name = `${label}, ${formatTime(time, zone)}`;
              return <i key={index} role="img" aria-label={name} title={name} style={{ left: placeOf(time) }} />;
            })}
        </div>
      </div>
    </figure>
  );
}
