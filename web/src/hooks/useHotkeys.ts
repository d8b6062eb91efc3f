import { useEffect } from "react";

const FIELDS = "input:not([type=checkbox], [type=radio]), textarea, select, dialog";

/** Single keys, by `KeyboardEvent.key`, that work anywhere but in a text field or a dialog. */
export function useHotkeys(actions: Record<string, (() => void) | undefined>): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const action = actions[event.key];
      if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target instanceof Element && event.target.closest(FIELDS)) return;
      event.preventDefault();
      action();
    };
    window.addEventListener("keydown", onKeyDown);
    return () => {
      window.removeEventListener("keydown", onKeyDown);
    };
  }, [actions]);
}
