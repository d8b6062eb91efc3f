import type { ListedSpan, TraceSummary } from "../../api/types";
import type { Column } from "../../components/DataTable";
import { Icon } from "../../components/Icon";
import { ServiceName } from "../../components/ServiceName";
import { Timestamp } from "../../components/Timestamp";
import { formatCount, formatDuration, plural } from "../../lib/format";
import { maxBy, percent } from "../../lib/math";

export type Row = TraceSummary | ListedSpan;

const isSpan = (row: Row) => "kind" in row;
/** Where the list is ranked by the longest matching span, that one's. */
const durationOf = (row: Row) => (isSpan(row) ? row.duration_ns : (row.span_duration_ns ?? row.duration_ns));
const serviceOf = (row: Row) => (isSpan(row) ? row.service : row.root_service);
const errorsOf = (row: Row) => (isSpan(row) ? Number(row.error) : row.error_count);

const count = (value: number) => <span className="muted figure">{formatCount(value)}</span>;

const TRACE_COLUMNS: Column<Row, never>[] = [
  { title: "Spans", width: "52px", align: "right", cell: (row) => !isSpan(row) && count(row.span_count) },
  { title: "Services", width: "56px", align: "right", cell: (row) => !isSpan(row) && count(row.service_count) },
];
const WHOLE_DURATION: Column<Row, never> = {
  title: "Trace took",
  width: "76px",
  align: "right",
  cell: (row) => <span className="muted figure">{formatDuration(row.duration_ns)}</span>,
};

const SPAN_COLUMNS: Column<Row, never>[] = [
  { title: "Kind", width: "72px", cell: (row) => isSpan(row) && <span className="muted">{row.kind}</span> },
];

export function columnsFor(
  view: "traces" | "spans",
  rows: Row[],
  narrow: boolean,
): Column<Row, "start" | "duration">[] {
  const title = view === "traces" ? "Trace" : "Span";
  const slowest = maxBy(rows, durationOf);
  const longest = slowest ? durationOf(slowest) : 0;
  const bySpan = rows.some((row) => "span_duration_ns" in row);
  const durationTitle = bySpan ? "Longest match" : "Duration";
  const duration = (row: Row) => <span className="result-duration figure">{formatDuration(durationOf(row))}</span>;
  if (narrow) {
    return [
      { title, width: "minmax(0, 1fr)", cell: stackedName },
      { title: "Duration", width: "72px", align: "right", sort: "duration", cell: duration },
    ];
  }
  return [
    { title, width: "minmax(120px, 3fr)", cell: name },
    { title: "Service", width: "minmax(80px, 1.2fr)", cell: (row) => <ServiceName service={serviceOf(row)} /> },
    {
      title: durationTitle,
      width: "minmax(104px, 1.5fr)",
      sort: "duration",
      cell: (row) => (
        <>
          {duration(row)}
          <span className="result-bar" data-failed={errorsOf(row) > 0}>
            <i style={{ width: percent(durationOf(row) / (longest || 1)) }} />
          </span>
        </>
      ),
    },
    ...(bySpan ? [WHOLE_DURATION] : []),
    ...(view === "traces" ? TRACE_COLUMNS : SPAN_COLUMNS),
    { title: "Start", width: "170px", align: "right", sort: "start", cell: (row) => <Timestamp time={row.start} /> },
  ];
}

function name(row: Row) {
  const errors = errorsOf(row);
  return (
    <>
      <span className="result-name truncate">{(isSpan(row) ? row.name : row.root_name) || "(no name)"}</span>
      {errors > 0 && (
        <span className="badge error">
          <Icon name="alert" size={11} />
          {isSpan(row) ? "error" : plural(errors, "error")}
        </span>
      )}
      {!isSpan(row) && !row.has_root && <span className="badge warning">no root</span>}
    </>
  );
}

function stackedName(row: Row) {
  return (
    <span className="two-lines">
      <span>{name(row)}</span>
      <span className="muted">
        <ServiceName service={serviceOf(row)} />
        <Timestamp time={row.start} />
      </span>
    </span>
  );
}
