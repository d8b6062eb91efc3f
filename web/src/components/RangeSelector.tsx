import "./RangeSelector.css";

import { useState, type CSSProperties, type PointerEvent } from "react";
import { clamp, percent } from "../lib/math";

/** A press that moves less than this is a click. */
const MIN_DRAG_PX = 5;

interface Props {
  /** Both as fractions of the width, the lower first. Without it there is no dragging. */
  onSelect?: (start: number, end: number) => void;
  /** Null when the pointer leaves. */
  onHover?: (fraction: number | null) => void;
  style?: CSSProperties;
}

/** Lies over a time axis, and lets a mouse or a finger drag across a stretch of it. */
export function RangeSelector({ onSelect, onHover, style }: Props) {
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const low = drag ? Math.min(drag.from, drag.to) : 0;
  const high = drag ? Math.max(drag.from, drag.to) : 0;
  return (
    <div
      className="range-selector"
      style={style}
      onPointerDown={(event) => {
        if (event.button !== 0 || !onSelect) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag({ from: fractionAt(event), to: fractionAt(event) });
      }}
      onPointerMove={(event) => {
        onHover?.(fractionAt(event));
        if (drag) setDrag({ from: drag.from, to: fractionAt(event) });
      }}
      onPointerUp={(event) => {
        const to = fractionAt(event);
        if (drag && Math.abs(to - drag.from) * event.currentTarget.clientWidth >= MIN_DRAG_PX) {
          onSelect?.(Math.min(drag.from, to), Math.max(drag.from, to));
        }
      }}
      onLostPointerCapture={() => setDrag(undefined)}
      onPointerLeave={() => onHover?.(null)}
    >
      {high > low && <i style={{ left: percent(low), width: percent(high - low) }} />}
    </div>
  );
}

function fractionAt({ clientX, currentTarget }: PointerEvent): number {
  const { left, width } = currentTarget.getBoundingClientRect();
  return clamp((clientX - left) / width, 0, 1);
}
