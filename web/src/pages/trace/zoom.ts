import { clamp } from "../../lib/math";

/** Nanoseconds from the trace's start. */
export interface Interval {
  start: number;
  end: number;
}

const MIN_LENGTH_NS = 10;

/** A trace of no duration still needs an axis. */
export function whole(duration: number): Interval {
  return { start: 0, end: Math.max(duration, MIN_LENGTH_NS) };
}

/** Slides the interval, and shrinks it if it must, until it lies within the trace. */
export function fit({ start, end }: Interval, duration: number): Interval {
  const limit = whole(duration).end;
  const length = clamp(Math.round(end - start), MIN_LENGTH_NS, limit);
  const first = clamp(Math.round(start), 0, limit - length);
  return { start: first, end: first + length };
}

/** The part between two fractions of the interval. They may lie beyond 0 and 1, to zoom out or pan. */
export function slice({ start, end }: Interval, from: number, to: number): Interval {
  return { start: start + from * (end - start), end: start + to * (end - start) };
}

export function fractionOf({ start, end }: Interval, time: number): number {
  return (time - start) / (end - start);
}

/** At most `count` round times within the interval. */
export function ticks({ start, end }: Interval, count: number): number[] {
  const rough = Math.max(1, (end - start) / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= rough) ?? 10);
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.ceil(end / step) - first }, (_, i) => (first + i) * step);
}
