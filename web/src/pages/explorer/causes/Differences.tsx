import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useReply } from "../../../api/queries";
import type { Facets, Reply } from "../../../api/types";
import { DataTable, type Column } from "../../../components/DataTable";
import { Failure, Notice } from "../../../components/Notice";
import { QueryMeta } from "../../../components/QueryMeta";
import { Skeleton } from "../../../components/Skeleton";
import { toParams, withFilters } from "../../../lib/filters";
import { formatCount, formatPercent, plural, toDurationFloor } from "../../../lib/format";
import { formatQuery, type Params } from "../../../lib/params";
import { href, updateParams, useParams } from "../../../state/location";
import type { Search } from "../useSearch";
import { HeatMap } from "./HeatMap";
import { Share } from "./Share";

type Comparison = Reply<"compare">;
type Row = Comparison["differences"][number];

const ERRORS: Params = [["focus", "error=true"]];

interface Props {
  search: Search;
  tabs: ReactNode;
  /** The spans above their p95 are the focus until another is chosen. */
  facets: UseQueryResult<Facets>;
  onReading: (reading: boolean) => void;
}

/** Which values set some of the matching spans, the focus, apart from the rest. A row filters by its value. */
export function Differences({ search: { filters, window, spanParams }, tabs, facets, onReading }: Props) {
  const p95 = facets.data?.duration?.p95_ns;
  const chosen = useParams().filter(isFocus);
  const focus: Params = chosen.length > 0 ? chosen : [["focus", `min_duration=${toDurationFloor(p95 ?? 0)}`]];
  const setFocus = (next: Params) => updateParams((params) => [...params.filter((param) => !isFocus(param)), ...next]);
  const params = [...spanParams, ...focus];
  const { data, error, refetch, isPlaceholderData } = useReply<Comparison>(
    "compare",
    params,
    chosen.length > 0 || p95 !== undefined,
  );

  const body = () => {
    if (error) return <Failure subject="the differences" error={error} onRetry={() => void refetch()} />;
    if (!data && facets.error)
      return <Failure subject="the differences" error={facets.error} onRetry={() => void facets.refetch()} />;
    if (!data && (p95 !== undefined || facets.isPending)) return <Skeleton subject="the differences" lines={10} />;
    const rows = data?.differences.filter(
      (row) => row.focus_count * data.rest_count > row.rest_count * data.focus_count,
    );
    if (!data || !rows?.length) {
      return (
        <Notice icon="search" title={data?.focus_count ? "Nothing sets these spans apart" : "No span is in the focus"}>
          Drag a box on the heat map, or type a duration, to choose others.
        </Notice>
      );
    }
    const rowHref = ({ key, value }: Row) => {
      const others = filters.all.filter((filter) => filter.key !== key);
      const narrowed = toParams(withFilters(others, [{ key, operator: "=", value }], filters.schema));
      const isOfSlowSpans = focus.some(([, filter]) => /^(min_duration=|duration>)/.test(filter));
      return href("/", [...narrowed, ...Object.entries({ ...window, ...(isOfSlowSpans && { sort: "duration" }) })]);
    };
    return (
      <DataTable
        label="Differences"
        listId={formatQuery(params)}
        columns={columnsFor(data)}
        rows={rows}
        rowHref={rowHref}
        busy={isPlaceholderData}
        onReading={onReading}
      />
    );
  };
  return (
    <section className="results" aria-label="Results">
      <div className="toolbar slim">
        {tabs}
        <button type="button" className="button small" aria-pressed={chosen.length === 0} onClick={() => setFocus([])}>
          Slowest 5%
        </button>
        <button
          type="button"
          className="button small"
          aria-pressed={formatQuery(chosen) === formatQuery(ERRORS)}
          onClick={() => setFocus(ERRORS)}
        >
          Errors
        </button>
        <input
          className="field focus-floor"
          aria-label="Slower than"
          placeholder="Over 500ms"
          onKeyDown={({ key, currentTarget: { value } }) => {
            if (key === "Enter") setFocus(value.trim() ? [["focus", `duration>${value.replaceAll(" ", "")}`]] : []);
          }}
        />
        <span className="muted figure" role="status">
          {data && `${plural(data.focus_count, "span")} against ${formatCount(data.rest_count)}`}
        </span>
        <span className="spacer" />
        <QueryMeta meta={data?.meta} />
      </div>
      <HeatMap params={spanParams} focus={focus} onFocus={setFocus} />
      {body()}
    </section>
  );
}

function isFocus([name]: Params[number]): boolean {
  return name === "focus" || name === "focus_from" || name === "focus_to";
}

function columnsFor(totals: Comparison): Column<Row>[] {
  const side = (title: string, count: "focus_count" | "rest_count"): Column<Row> => ({
    title,
    width: "minmax(72px, 1fr)",
    cell: (row) => (
      <>
        <span className="result-duration figure" title={plural(row[count], "span")}>
          {formatPercent(row[count], totals[count])}
        </span>
        <Share part={row[count]} whole={totals[count]} />
      </>
    ),
  });
  const filter = ({ key, value }: Row) => (
    <span className="truncate">
      <span className="muted">{key}=</span>
      {value}
    </span>
  );
  return [
    { title: "Value", width: "minmax(0, 3fr)", cell: filter },
    side("In the focus", "focus_count"),
    side("In the rest", "rest_count"),
  ];
}
