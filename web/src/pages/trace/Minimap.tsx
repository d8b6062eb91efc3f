import "./Minimap.css";

import { useEffect, useRef } from "react";
import { RangeSelector } from "../../components/RangeSelector";
import { useSize } from "../../hooks/useSize";
import { percent } from "../../lib/math";
import { serviceColor } from "../../lib/serviceColor";
import { useTheme } from "../../state/preferences";
import type { Trace } from "./analysis";
import type { SpanNode } from "./tree";
import type { TraceView } from "./useTraceView";
import { fractionOf, slice, whole } from "./zoom";

const MAX_ROW_PX = 4;

/** The whole trace in miniature, whatever is folded or zoomed. Dragging across it chooses the stretch to show. */
export function Minimap({ trace, view }: { trace: Trace; view: TraceView }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(canvas);
  const theme = useTheme();
  const all = whole(trace.duration);

  useEffect(() => {
    if (!canvas.current || width === 0) return;
    canvas.current.width = width * devicePixelRatio;
    canvas.current.height = height * devicePixelRatio;
    draw(canvas.current, trace);
  }, [trace, width, height, theme]);

  return (
    <div className="minimap">
      <canvas ref={canvas} role="img" aria-label="Overview of the whole trace" />
      {view.zoomed && (
        <i
          className="minimap-view"
          style={{
            left: percent(fractionOf(all, view.visible.start)),
            right: percent(1 - fractionOf(all, view.visible.end)),
          }}
        />
      )}
      <RangeSelector onSelect={(from, to) => view.zoomTo(slice(all, from, to))} />
    </div>
  );
}

function draw(canvas: HTMLCanvasElement, { nodes, failed, duration }: Trace): void {
  const context = canvas.getContext("2d");
  if (!context) return;
  const scale = canvas.width / whole(duration).end;
  const rowHeight = Math.min(canvas.height / nodes.length, MAX_ROW_PX * devicePixelRatio);
  let last = { x: -1, y: -1, width: -1, color: "" };
  const paint = (node: SpanNode, color: string, minSize: number) => {
    const x = Math.floor(node.start * scale);
    const y = Math.floor(node.position * rowHeight);
    const width = Math.max(minSize, Math.round(node.span.duration_ns * scale));
    // In a large trace, long runs of spans land on the same pixels.
    if (x === last.x && y === last.y && width === last.width && color === last.color) return;
    if (color !== last.color) context.fillStyle = color;
    context.fillRect(x, y, width, Math.max(minSize, Math.floor(rowHeight * 0.85)));
    last = { x, y, width, color };
  };
  for (const node of nodes) paint(node, serviceColor(node.span.service), 1);
  // Last and larger, so that one failure among thousands of spans still shows.
  const errorColor = getComputedStyle(canvas).getPropertyValue("--series-error");
  for (const node of failed) paint(node, errorColor, 2 * devicePixelRatio);
}
