import "./Skeleton.css";

const WIDTHS = ["72%", "54%", "86%", "63%", "45%"];

/** Grey lines where a first result is awaited. `advice` appears if the wait grows long. */
export function Skeleton({ subject, lines, advice }: { subject: string; lines: number; advice?: string }) {
  return (
    <div className="skeleton" role="status">
      <span className="visually-hidden">Loading {subject}</span>
      {advice && <p>{advice}</p>}
      {Array.from({ length: lines }, (_, line) => (
        <i key={line} style={{ width: WIDTHS[line % WIDTHS.length] }} />
      ))}
    </div>
  );
}
