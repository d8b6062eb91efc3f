import "./Waterfall.css";

import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useMemo, useRef } from "react";
import { IconButton } from "../../components/IconButton";
import { Notice } from "../../components/Notice";
import { useNarrow } from "../../hooks/useNarrow";
import { useSize } from "../../hooks/useSize";
import type { Trace } from "./analysis";
import { Minimap } from "./Minimap";
import { Ruler } from "./Ruler";
import { rowId, SpanRow } from "./SpanRow";
import type { SpanNode } from "./tree";
import type { TraceView } from "./useTraceView";
import { useWaterfallKeys } from "./useWaterfallKeys";

const ROW_HEIGHT = 26;
const LEVEL_WIDTH = 14;

export function Waterfall({ trace, view }: { trace: Trace; view: TraceView }) {
  const { rows, selected, revealKey } = view;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const items = virtualizer.getVirtualItems();
  const drawn = items.flatMap(({ index }) => rows[index] ?? []);
  const selectedIndex = useMemo(() => (selected ? rows.indexOf(selected) : -1), [rows, selected]);
  const { width, height } = useSize(scroller);
  const indent = indentFor(drawn, width * (useNarrow() ? 0.12 : 0.15));
  const onKeyDown = useWaterfallKeys(trace, view, selectedIndex, Math.floor(height / ROW_HEIGHT));

  // Folding moves the selected row too, but mustn't pull the view away from the fold.
  const revealed = useRef("");
  useEffect(() => {
    if (!scroller.current || revealed.current === revealKey) return;
    revealed.current = revealKey;
    if (selectedIndex >= 0) reveal(scroller.current, selectedIndex * ROW_HEIGHT);
  }, [revealKey, selectedIndex]);

  useEffect(() => {
    scroller.current?.focus({ preventScroll: true });
  }, []);

  return (
    <div className="waterfall">
      <div className="waterfall-head">
        <Controls view={view} />
        <div className="waterfall-axis">
          <Minimap trace={trace} view={view} />
          <Ruler view={view} />
        </div>
      </div>
      {rows.length === 0 && <NoRows view={view} />}
      <div
        ref={scroller}
        className="waterfall-rows"
        role="tree"
        aria-label="Spans"
        aria-activedescendant={selected && drawn.includes(selected) ? rowId(selected) : undefined}
        tabIndex={0}
        hidden={rows.length === 0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          <div style={{ transform: `translateY(${items[0]?.start ?? 0}px)`, gridAutoRows: ROW_HEIGHT }}>
            {drawn.map((node) => (
              <SpanRow key={node.key} node={node} path={trace.path} view={view} indent={indent} />
            ))}
          </div>
        </div>
      </div>
    </div>
  );
}

function Controls({ view }: { view: TraceView }) {
  const flat = view.order === "causal";
  return (
    <div className="waterfall-controls">
      <p className="waterfall-legend">
        <i /> Critical path
      </p>
      <div>
        <IconButton
          className="quiet small"
          icon="unfold"
          label="Unfold all"
          disabled={flat}
          onClick={() => view.foldAll(false)}
        />
        <IconButton
          className="quiet small"
          icon="fold"
          label="Fold all"
          disabled={flat}
          onClick={() => view.foldAll(true)}
        />
        <span className="spacer" />
        {view.zoomed ? (
          <button type="button" className="button small" onClick={view.resetZoom}>
            Reset zoom
          </button>
        ) : (
          <span className="wide-only">Drag the timeline to zoom</span>
        )}
      </div>
    </div>
  );
}

function NoRows({ view }: { view: TraceView }) {
  const showAll = (
    <button type="button" className="button" onClick={() => view.setShow("all")}>
      Show all spans
    </button>
  );
  return (
    <Notice icon="search" title="No such spans in this trace" actions={showAll}>
      The switch above is hiding the others.
    </Notice>
  );
}

/** Fits the depths on screen into `room` pixels: first by dropping the levels that they all share, then by narrowing the rest. */
function indentFor(nodes: SpanNode[], room: number) {
  const depths = nodes.map((node) => node.span.depth);
  const deepest = Math.max(0, ...depths);
  const base = deepest * LEVEL_WIDTH <= room ? 0 : Math.min(...depths);
  return { base, levelWidth: Math.min(LEVEL_WIDTH, room / Math.max(1, deepest - base)) };
}

/** A step to the next row scrolls by that row; a longer jump lands mid-screen, with its context around it. */
function reveal(scroller: HTMLElement, top: number): void {
  const { scrollTop, clientHeight } = scroller;
  const above = scrollTop - top;
  const below = top + ROW_HEIGHT - (scrollTop + clientHeight);
  if (Math.max(above, below) > 2 * ROW_HEIGHT) scroller.scrollTop = top - clientHeight / 3;
  else if (above > 0) scroller.scrollTop -= above;
  else if (below > 0) scroller.scrollTop += below;
}
