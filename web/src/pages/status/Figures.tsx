// The status page's tables.

import type { ReactNode } from "react";
import { formatBytes, formatCount, formatDuration, plural } from "../../lib/format";
import type { Counter, RouteTraffic, Stored } from "./types";

interface TableProps {
  title: string;
  headings: string[];
  rows: ReactNode[][];
  whenEmpty?: string;
}

/** The title heads the first column, and the others hold figures. */
function FigureTable({ title, headings, rows, whenEmpty }: TableProps) {
  return (
    <section className="status-table" aria-label={title} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {[title, ...headings].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length === 0 && <p className="muted">{whenEmpty}</p>}
    </section>
  );
}

export function Inputs({ counters, anyRefused }: { counters: Counter[]; anyRefused: boolean }) {
  const rows = counters
    .filter(({ metric, count }) => count > 0 && metric !== "commits")
    .map(({ metric, explanation, count }) => [
      <>
        <span className={/rejected|refused|misdated|dropped/.test(metric) ? "failed" : undefined}>
          {metric.replaceAll("_", " ")}
        </span>{" "}
        <span className="muted">{explanation}</span>
      </>,
      formatCount(count),
    ]);
  const whenEmpty = anyRefused ? "All that has arrived was refused." : "Nothing has arrived yet.";
  return <FigureTable title="Ingest" headings={["Count"]} rows={rows} whenEmpty={whenEmpty} />;
}

export function Requests({ routes }: { routes: RouteTraffic[] }) {
  const rows = routes.map(({ method, path, replies, times }) => {
    const from = (least: number) =>
      Object.entries(replies).reduce((sum, [status, count]) => sum + (Number(status) >= least ? count : 0), 0);
    // Each visit to the sign-in page begins with queries that get a 401.
    const failed = from(400) - (method === "GET" ? (replies["401"] ?? 0) : 0);
    const time = (ns: number) => (times.count > 0 ? formatDuration(ns) : "–");
    return [
      <>
        <span className="muted">{method}</span> {method === "GRPC" ? path.split(".").at(-1) : path}
      </>,
      formatCount(from(0)),
      <span className={failed > 0 ? "failed" : "muted"}>{formatCount(failed)}</span>,
      time(times.total_ns / times.count),
      time(times.p95_within_ns),
    ];
  });
  return <FigureTable title="Route" headings={["Replies", "Failed", "Mean", "95% within"]} rows={rows} />;
}

export function Tables({ tables }: Pick<Stored, "tables">) {
  const rows = tables.map(({ name, rows, parts, bytes }) => [
    name,
    formatCount(rows),
    formatCount(parts),
    formatBytes(bytes),
  ]);
  return <FigureTable title="Table" headings={["Rows", "Parts", "Size"]} rows={rows} />;
}

export function Rollups({ rollups }: Pick<Stored, "rollups">) {
  const rows = rollups.map(({ name, bytes, days, uncovered_days: uncovered }) => [
    name,
    <span
      className={uncovered > 0 ? "badge warning" : undefined}
      title={uncovered > 0 ? "The other days are answered from raw rows until they are backfilled" : undefined}
    >
      {formatCount(days - uncovered)} of {plural(days, "day")}
    </span>,
    formatBytes(bytes),
  ]);
  return <FigureTable title="Rollup" headings={["Covers", "Size"]} rows={rows} />;
}

export function Syncs({ syncs }: Pick<Stored, "syncs">) {
  const rows = syncs.map(({ tenant, delay_ns, pending }) => [
    tenant,
    delay_ns === null ? "Not yet" : `${formatDuration(delay_ns)} ago`,
    formatCount(pending),
  ]);
  return <FigureTable title="Activity sync" headings={["Caught up", "Pending changes"]} rows={rows} />;
}
