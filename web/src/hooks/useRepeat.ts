import { useEffect } from "react";

/** Runs a task over and over while the tab is visible. The pause starts when it ends, so slow requests never pile up. */
export function useRepeat(task: () => Promise<unknown>, pauseMs: number, enabled: boolean): void {
  useEffect(() => {
    if (!enabled) return;
    let stopped = false;
    let timer: number;
    const schedule = () => {
      if (stopped) return;
      timer = window.setTimeout(() => void (document.hidden ? Promise.resolve() : task()).finally(schedule), pauseMs);
    };
    schedule();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [task, pauseMs, enabled]);
}
