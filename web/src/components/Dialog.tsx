import "./Dialog.css";

import { useEffect, useRef, type ReactNode } from "react";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** Modal for as long as it is mounted. The browser traps the focus and gives it back. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    if (dialog.current?.open === false) dialog.current.showModal();
  }, []);
  return (
    <dialog
      ref={dialog}
      className="dialog floating"
      aria-label={title}
      onClose={onClose}
      onClick={(event) => {
        const onBackdrop = event.target === event.currentTarget;
        if (onBackdrop) event.currentTarget.close();
      }}
    >
      <header>
        <h2>{title}</h2>
        <IconButton className="quiet" icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>
  );
}
