import "./Ruler.css";

import { useRef } from "react";
import { RangeSelector } from "../../components/RangeSelector";
import { useSize } from "../../hooks/useSize";
import { formatDuration } from "../../lib/format";
import { clamp, percent } from "../../lib/math";
import type { TraceView } from "./useTraceView";
import { fractionOf, slice, ticks } from "./zoom";

/** The time axis of the bars. Dragging across it zooms further in. */
export function Ruler({ view: { visible, zoomTo } }: { view: TraceView }) {
  const host = useRef<HTMLDivElement>(null);
  const { width } = useSize(host);
  // Far into a trace and zoomed well in, neighbouring ticks differ only in their late digits.
  const digits = clamp(Math.ceil(Math.log10(visible.end / (visible.end - visible.start))) + 3, 3, 15);
  const labelWidth = 26 + 7 * digits;
  const times = ticks(visible, Math.max(1, width / (labelWidth + 16)));
  return (
    <div ref={host} className="ruler">
      {times.map((time) => (
        <span key={time} className="figure" style={{ left: percent(fractionOf(visible, time)) }}>
          {formatDuration(time, digits)}
        </span>
      ))}
      <RangeSelector onSelect={(from, to) => zoomTo(slice(visible, from, to))} />
    </div>
  );
}
