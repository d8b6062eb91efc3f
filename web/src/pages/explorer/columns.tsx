import type { ListedSpan, TraceSummary } from "../../api/types";
import type { Column } from "../../components/DataTable";
import { Icon } from "../../components/Icon";
import { ServiceName } from "../../components/ServiceName";
import { Timestamp } from "../../components/Timestamp";
import { formatCount, formatDuration, plural } from "../../lib/format";
import { percent } from "../../lib/math";

export type Row = TraceSummary | ListedSpan;

const isSpan = (row: Row) => "span_id" in row;
const serviceOf = (row: Row) => (isSpan(row) ? row.service : row.root_service);
const errorsOf = (row: Row) => (isSpan(row) ? Number(row.error) : row.error_count);

const count = (value: number) => <span className="muted figure">{formatCount(value)}</span>;

const TRACE_COLUMNS: Column<Row, never>[] = [
  { title: "Spans", width: "52px", align: "right", cell: (row) => !isSpan(row) && count(row.span_count) },
  { title: "Services", width: "56px", align: "right", cell: (row) => !isSpan(row) && count(row.service_count) },
];
const SPAN_COLUMNS: Column<Row, never>[] = [
  { title: "Kind", width: "72px", cell: (row) => isSpan(row) && <span className="muted">{row.kind}</span> },
];

/** `longest` is the duration that fills a row's bar. */
export function columnsFor(
  view: "traces" | "spans",
  longest: number,
  narrow: boolean,
): Column<Row, "start" | "duration">[] {
  const title = view === "traces" ? "Trace" : "Span";
  const duration = (row: Row) => <span className="result-duration figure">{formatDuration(row.duration_ns)}</span>;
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
      title: "Duration",
      width: "minmax(72px, 1.5fr)",
      sort: "duration",
      cell: (row) => (
        <>
          {duration(row)}
          <span className="result-bar" data-failed={errorsOf(row) > 0}>
            <i style={{ width: percent(row.duration_ns / (longest || 1)) }} />
          </span>
        </>
      ),
    },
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
