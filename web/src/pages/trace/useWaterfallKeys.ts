import type { KeyboardEvent } from "react";
import { useHotkeys } from "../../hooks/useHotkeys";
import { clamp } from "../../lib/math";
import type { Trace } from "./analysis";
import type { TraceView } from "./useTraceView";

/** Sets up the page's hotkeys, and returns the handler for the keys that a tree takes while it has the focus. */
export function useWaterfallKeys(trace: Trace, view: TraceView, selectedIndex: number, pageRows: number) {
  const { rows, selected } = view;
  const move = (by: number) => () => {
    const node = rows[clamp(selectedIndex + by, 0, rows.length - 1)];
    if (node) view.select(node);
  };
  const zoomIn = () => view.nudgeZoom(0.25, 0.75);
  useHotkeys({
    j: move(1),
    k: move(-1),
    e: () => view.jumpAmong(trace.failed, 1),
    z: () => selected && view.zoomToSpan(selected),
    "+": zoomIn,
    "=": zoomIn,
    "-": () => view.nudgeZoom(-0.5, 1.5),
    "0": view.resetZoom,
    "[": () => view.nudgeZoom(-0.25, 0.75),
    "]": () => view.nudgeZoom(0.25, 1.25),
    Escape: view.closeDetails,
  });

  const foldable = selected && selected.children.length > 0 && view.order === "tree";
  const actions: Record<string, () => void> = {
    ArrowDown: move(1),
    ArrowUp: move(-1),
    PageDown: move(pageRows),
    PageUp: move(-pageRows),
    Home: move(-Infinity),
    End: move(Infinity),
    Enter: () => view.jumpTo(selected),
    ArrowLeft() {
      if (foldable && !view.isFolded(selected)) view.toggleFold(selected);
      else if (selected?.parent) view.select(selected.parent);
    },
    ArrowRight() {
      if (foldable && view.isFolded(selected)) view.toggleFold(selected);
      else if (foldable) move(1)();
    },
  };
  return (event: KeyboardEvent) => {
    const action = actions[event.key];
    // Alt or Meta with an arrow is the browser's Back and Forward.
    if (!action || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  };
}
