import type { ReactNode } from "react";
import { useReply } from "../../../api/queries";
import type { Reply } from "../../../api/types";
import { DataTable, type Column } from "../../../components/DataTable";
import { ExportButton } from "../../../components/ExportButton";
import { Failure } from "../../../components/Notice";
import { QueryMeta } from "../../../components/QueryMeta";
import { Skeleton } from "../../../components/Skeleton";
import { useNarrow } from "../../../hooks/useNarrow";
import { toParams, withFilters, type Filter } from "../../../lib/filters";
import { formatCount, formatDuration, formatPercent } from "../../../lib/format";
import { maxBy } from "../../../lib/math";
import { formatQuery, type Params } from "../../../lib/params";
import { formatAttribute } from "../../../lib/traceql";
import { href, useChoice } from "../../../state/location";
import type { Search } from "../useSearch";
import { KeyChoice, useKeys } from "./KeyChoice";
import { Share } from "./Share";

type Row = Reply<"breakdown">["rows"][number];

const MEASURES = { count: "count", errors: "errors", p95: "p95_ns", total: "total_ns" } as const;
type Sort = keyof typeof MEASURES;

const WIDE_ONLY = ["Against the first", "Total"];

interface Props {
  search: Search;
  tabs: ReactNode;
  empty: ReactNode;
  onReading: (reading: boolean) => void;
}

/** The matching spans' figures for each combination of up to three keys' values. A row leads to its traces. */
export function Breakdown({ search: { filters, window, spanFilters, spanParams }, tabs, empty, onReading }: Props) {
  const keys = useKeys();
  const narrow = useNarrow();
  const [sort, setSort] = useChoice("rank", ["count", "errors", "p95", "total"]);
  const params: Params = [...spanParams, ...keys.map((key) => ["by", key] as const), ["sort", sort], ["limit", "1000"]];
  const { data, error, refetch, isPlaceholderData } = useReply<Reply<"breakdown">>("breakdown", params);
  // The last answer's rows may be of other keys.
  const rows = isPlaceholderData ? undefined : data?.rows;

  const rowHref = ({ values }: Row) => {
    const chosen = keys.flatMap((key, i): Filter[] =>
      values[i] == null && key.startsWith("attr.") ? [] : [{ key, operator: "=", value: values[i] ?? "" }],
    );
    const others = spanFilters.filter((filter) => !chosen.some(({ key }) => key === filter.key));
    const lacking = keys.filter((key) => !chosen.some((filter) => filter.key === key));
    const narrowed = withFilters(others, [...chosen, ...withoutAttributes(lacking, others)], filters.schema);
    return href("/", [...toParams(narrowed), ...Object.entries(window)]);
  };
  const body = () => {
    if (error) return <Failure subject="the breakdown" error={error} onRetry={() => void refetch()} />;
    if (!rows) return <Skeleton subject="the breakdown" lines={10} />;
    if (rows.length === 0) return empty;
    return (
      <DataTable
        label="Breakdown"
        listId={formatQuery(params)}
        columns={columnsFor(keys, rows, sort).filter(({ title }) => !narrow || !WIDE_ONLY.includes(title))}
        rows={rows}
        rowHref={rowHref}
        sort={sort}
        onSort={setSort}
        onReading={onReading}
      />
    );
  };
  return (
    <section className="results" aria-label="Results">
      <div className="toolbar slim">
        {tabs}
        <KeyChoice window={window} />
        <span className="spacer" />
        {data && data.distinct > data.rows.length && (
          <span className="muted figure">
            First {formatCount(data.rows.length)} of {formatCount(data.distinct)}
          </span>
        )}
        <QueryMeta meta={data?.meta} />
        <ExportButton subject="breakdown" table={() => toTable(keys, rows ?? [])} />
      </div>
      {body()}
    </section>
  );
}

/** Only TraceQL can ask for spans that lack an attribute, so this goes on from the search's own query. */
function withoutAttributes(keys: string[], filters: Filter[]): Filter[] {
  if (keys.length === 0) return [];
  const absent = keys.map((key) => `${formatAttribute("", key.slice("attr.".length))} = nil`).join(" && ");
  const query = filters.find(({ key }) => key === "traceql")?.value;
  return [{ key: "traceql", operator: "=", value: `${query ? `${query} | ` : ""}{ ${absent} }` }];
}

function columnsFor(keys: string[], rows: Row[], sort: Sort): Column<Row, Sort>[] {
  const measure = (row: Row | undefined) => row?.[MEASURES[sort]] ?? 0;
  const most = measure(maxBy(rows, measure));
  const figure = { width: "minmax(72px, 96px)", align: "right" } as const;
  return [
    ...keys.map((key, i) => ({
      title: key,
      width: "minmax(72px, 2fr)",
      cell: ({ values }: Row) => (
        <span className={values[i] ? "truncate" : "muted"}>{values[i] === "" ? '""' : (values[i] ?? "none")}</span>
      ),
    })),
    { title: "Against the first", width: "minmax(0, 1fr)", cell: (row) => <Share part={measure(row)} whole={most} /> },
    { ...figure, title: "Spans", sort: "count", cell: (row) => formatCount(row.count) },
    {
      ...figure,
      title: "Errors",
      sort: "errors",
      cell: (row) => <span title={formatPercent(row.errors, row.count)}>{formatCount(row.errors)}</span>,
    },
    { ...figure, title: "p95", sort: "p95", cell: (row) => formatDuration(row.p95_ns) },
    { ...figure, title: "Total", sort: "total", cell: (row) => formatDuration(row.total_ns) },
  ];
}

function toTable(keys: string[], rows: Row[]) {
  const figures = ["count", "estimated", "errors", "p50_ns", "p95_ns", "p99_ns", "total_ns"] as const;
  return [
    [...keys, ...figures],
    ...rows.map((row) => [...row.values.map((value) => value ?? ""), ...figures.map((name) => row[name])]),
  ];
}
