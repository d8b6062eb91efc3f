import "./FileImport.css";

import { useEffect, useState } from "react";
import type { ImportResult } from "../api/types";
import { IconButton } from "../components/IconButton";
import { Notice } from "../components/Notice";
import { formatCount, plural } from "../lib/format";
import { importFiles, imports } from "../state/imports";
import { useStore } from "../state/store";

/** Takes files dropped anywhere on the window, unless an element has `data-takes-files`, and reports on each import. */
export function FileImport() {
  const dragging = useFileDrop(importFiles);
  const entries = useStore(imports);
  return (
    <>
      {dragging && (
        <div className="drop-target">
          <Notice icon="upload" title="Drop to import">
            Trace files of up to 64 MiB each.
          </Notice>
        </div>
      )}
      {entries.length > 0 && (
        <section className="import-report floating" aria-label="Import">
          <ul aria-live="polite">
            {entries.map(({ file, result, failure }, index) => (
              <li key={index}>
                <strong>{file.name}</strong>
                {failure ? <p className="failed">{failure}</p> : <p>{result ? summarize(result) : "Importing…"}</p>}
                {result?.problems.map((problem) => (
                  <p key={problem} className="failed">
                    {problem}
                  </p>
                ))}
              </li>
            ))}
          </ul>
          <IconButton className="quiet small" icon="close" label="Dismiss" onClick={() => imports.set([])} />
        </section>
      )}
    </>
  );
}

function summarize({ accepted, repeated, rejected }: ImportResult): string {
  const parts = [`${plural(accepted, "span")} imported`];
  if (repeated > 0) parts.push(`${formatCount(repeated)} already stored`);
  if (rejected > 0) parts.push(`${formatCount(rejected)} rejected`);
  return parts.join(", ");
}

/** Returns whether files are being held over the window. */
function useFileDrop(onDrop: (files: File[]) => Promise<void>): boolean {
  // Each element that the pointer crosses sends an enter and a leave of its own.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "dragover" | "drop", handle?: (data: DataTransfer) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        if (!document.querySelector("[data-takes-files]")) handle?.(event.dataTransfer);
      };
      window.addEventListener(type, listener, { signal: listening.signal });
    };
    on("dragenter", () => setDepth((entered) => entered + 1));
    on("dragleave", () => setDepth((entered) => Math.max(0, entered - 1)));
    on("dragover");
    on("drop", ({ files }) => {
      setDepth(0);
      void onDrop([...files]);
    });
    return () => listening.abort();
  }, [onDrop]);
  return depth > 0;
}
