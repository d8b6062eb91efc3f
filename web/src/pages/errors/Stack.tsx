import "./Stack.css";

import { Fragment, useState } from "react";
import { CodeBlock } from "../../components/CodeBlock";
import { Link } from "../../components/Link";
import { Segmented } from "../../components/Segmented";
import { plural } from "../../lib/format";
import { href } from "../../state/location";
import type { Frame, Occurrence } from "./types";

/** The application's frames stand out, with their source where a map gave it, and each run of library frames folds away. */
export function Stack({ event }: { event: Occurrence }) {
  const [view, setView] = useState("frames");
  const hasFrames = event.frames.length > 0 || event.exceptions.length > 0;
  const views = { frames: "Frames", text: "Full text", ...(event.minified_stack && { minified: "As sent" }) };
  if (!hasFrames) return <CodeBlock label="Stack trace" text={event.stack} />;
  return (
    <div className="stack">
      <Segmented<string> label="Stack view" options={views} value={view} onChange={setView} />
      {event.source_map_problems.map((problem) => (
        <p key={problem} className="stack-problem">
          {problem}{" "}
          <Link className="link" href={href("/sourcemaps")}>
            Source maps
          </Link>
        </p>
      ))}
      {view === "frames" ? (
        <div className="stack-frames" role="group" aria-label="Stack trace" tabIndex={0}>
          {event.exceptions.length === 0 && <Frames frames={event.frames} />}
          {event.exceptions.map(({ type, message, held, frames }, index) => (
            <Fragment key={index}>
              <h3>
                {index > 0 && <span className="muted">{held ? "Holds " : "Caused by "}</span>}
                {[type, message].filter(Boolean).join(": ")}
              </h3>
              <Frames frames={frames} />
            </Fragment>
          ))}
        </div>
      ) : (
        <CodeBlock label="Stack trace" text={(view === "minified" && event.minified_stack) || event.stack} />
      )}
    </div>
  );
}

function Frames({ frames }: { frames: Frame[] }) {
  const runs = toRuns(frames);
  const first = frames.find(({ library }) => !library);
  const render = (frame: Frame, index: number) => <Call key={index} frame={frame} open={frame === first} />;
  return runs.map((run, index) =>
    run[0]?.library ? (
      <details key={index} className="stack-library muted" open={runs.length === 1}>
        <summary>{plural(run.length, "library frame")}</summary>
        {run.map(render)}
      </details>
    ) : (
      <Fragment key={index}>{run.map(render)}</Fragment>
    ),
  );
}

function Call({ frame, open }: { frame: Frame; open: boolean }) {
  const heading = (
    <>
      <strong>{frame.function || "(anonymous)"}</strong>{" "}
      <span className="muted">{[frame.file, frame.line, frame.column].filter(Boolean).join(":")}</span>
    </>
  );
  if (!frame.context) return <p className="mono">{heading}</p>;
  return (
    <details className="mono" open={open}>
      <summary>{heading}</summary>
      {frame.context.map(({ line, text }) => (
        <div key={line} className="stack-source" aria-current={line === frame.line || undefined}>
          <span className="muted">{line}</span>
          {text}
        </div>
      ))}
    </details>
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
