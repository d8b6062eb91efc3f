import "./Stack.css";

import { useState } from "react";
import { CodeBlock } from "../../components/CodeBlock";
import { Segmented } from "../../components/Segmented";
import { plural } from "../../lib/format";
import type { Frame } from "./types";

/** The application's frames stand out, and each run of library frames folds away. The text also has the causes. */
export function Stack({ text, frames }: { text: string; frames: Frame[] }) {
  const [view, setView] = useState<"frames" | "text">("frames");
  if (frames.length === 0) return <CodeBlock label="Stack trace" text={text} />;
  const runs = toRuns(frames);
  return (
    <div className="stack">
      <Segmented label="Stack view" options={{ frames: "Frames", text: "Full text" }} value={view} onChange={setView} />
      {view === "text" ? (
        <CodeBlock label="Stack trace" text={text} />
      ) : (
        <div className="stack-frames" role="group" aria-label="Stack trace">
          {runs.map((run, index) =>
            run[0]?.library ? (
              <details key={index} className="muted" open={runs.length === 1}>
                <summary>{plural(run.length, "library frame")}</summary>
                {run.map(renderFrame)}
              </details>
            ) : (
              <div key={index}>{run.map(renderFrame)}</div>
            ),
          )}
        </div>
      )}
    </div>
  );
}

function renderFrame(frame: Frame, index: number) {
  return (
    <p key={index} className="mono">
      <strong>{frame.function || "(anonymous)"}</strong>{" "}
      <span className="muted">{frame.line === null ? frame.file : `${frame.file}:${frame.line}`}</span>
    </p>
  );
}

function toRuns(frames: Frame[]): Frame[][] {
  const runs: Frame[][] = [];
  for (const frame of frames) {
    const run = runs.at(-1);
    if (run?.[0]?.library === frame.library) run.push(frame);
    else runs.push([frame]);
  }
  return runs;
}
