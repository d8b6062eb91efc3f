import "./Popover.css";

import { useEffect, useId, useRef, useState, type ReactNode } from "react";

interface Props {
  label: string;
  button: ReactNode;
  children: (close: () => void) => ReactNode;
}

/** A button that opens a panel beneath itself. Escape, a click elsewhere or tabbing away closes it. */
export function Popover({ label, button, children }: Props) {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const buttonId = useId();

  useEffect(() => {
    if (!open) return;
    const closeIfOutside = ({ target }: Event) => {
      if (!root.current?.contains(target as Node)) setOpen(false);
    };
    const listening = new AbortController();
    document.addEventListener("pointerdown", closeIfOutside, { signal: listening.signal });
    document.addEventListener("focusin", closeIfOutside, { signal: listening.signal });
    return () => listening.abort();
  }, [open]);

  const close = () => {
    setOpen(false);
    document.getElementById(buttonId)?.focus();
  };

  return (
    <div
      ref={root}
      className="popover"
      onKeyDown={(event) => {
        if (!open || event.key !== "Escape") return;
        event.preventDefault();
        close();
      }}
    >
      <button
        id={buttonId}
        type="button"
        className="button"
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {button}
      </button>
      {open && (
        <div className="popover-panel floating" role="dialog" aria-label={label}>
          {children(close)}
        </div>
      )}
    </div>
  );
}
