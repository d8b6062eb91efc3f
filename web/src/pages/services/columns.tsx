import type { Reply } from "../../api/types";
import type { Column } from "../../components/DataTable";
import { ServiceName } from "../../components/ServiceName";
import { formatCompact, formatDuration, formatPercent } from "../../lib/format";

export type Service = Reply<"services">["services"][number];

export const MEASURES = {
  requests: (row: Service) => row.count,
  errors: (row: Service) => row.errors / row.count,
  p50: (row: Service) => row.p50_ns,
  p95: (row: Service) => row.p95_ns,
  p99: (row: Service) => row.p99_ns,
};
type Measure = keyof typeof MEASURES;

/** A smaller change is noise: percentiles alone may be 2% off. */
const LEAST_CHANGE = 0.05;
/** Errors or latency that grow by more stand out. */
const ALARMING_CHANGE = 0.5;

export function columnsFor(before: Service[] | undefined, narrow: boolean): Column<Service, Measure>[] {
  const earlier = new Map(before?.map((row) => [row.service, row]));
  const column = (title: string, measure: Measure, text: (row: Service) => string): Column<Service, Measure> => ({
    title,
    sort: measure,
    width: "minmax(0, 1fr)",
    cell: (row) => {
      const old = earlier.get(row.service);
      return (
        <span className={narrow ? "figure service-figure" : "figure truncate"}>
          {text(row)}{" "}
          {old ? (
            <Change measure={measure} now={row} before={old} />
          ) : (
            before && measure === "requests" && <small className="muted">new</small>
          )}
        </span>
      );
    },
  });
  const percentiles = narrow ? (["p95"] as const) : (["p50", "p95", "p99"] as const);
  return [
    { title: "Service", width: "minmax(0, 1.5fr)", cell: ({ service }) => <ServiceName service={service} /> },
    column(
      "Requests",
      "requests",
      ({ count, estimated }) =>
        formatCompact(count) +
        (estimated > count && !narrow ? ` of about ${formatCompact(Math.round(estimated))}` : ""),
    ),
    column("Errors", "errors", ({ errors, count }) => formatPercent(errors, count)),
    ...percentiles.map((name) => column(name, name, (row) => formatDuration(MEASURES[name](row)))),
  ];
}

function Change({ measure, now, before }: { measure: Measure; now: Service; before: Service }) {
  const change = MEASURES[measure](now) / MEASURES[measure](before) - 1;
  if (!(Math.abs(change) >= LEAST_CHANGE)) return null;
  const text = change === Infinity ? "from none" : `${change > 0 ? "+" : "−"}${formatPercent(Math.abs(change), 1)}`;
  return <small className={measure !== "requests" && change > ALARMING_CHANGE ? "failed" : "muted"}>{text}</small>;
}
