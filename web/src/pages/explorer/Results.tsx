import "./Results.css";

import { useMemo, type ReactNode } from "react";
import { usePagedList } from "../../api/queries";
import type { ListedSpan, TraceSummary } from "../../api/types";
import { AlertLink } from "../../components/AlertLink";
import { DataTable } from "../../components/DataTable";
import { Paged } from "../../components/Paged";
import { QueryMeta } from "../../components/QueryMeta";
import { Segmented } from "../../components/Segmented";
import { SpanExport } from "../../components/SpanExport";
import { useNarrow } from "../../hooks/useNarrow";
import { toEditableText } from "../../lib/filters";
import { formatCount } from "../../lib/format";
import { formatQuery, type Params } from "../../lib/params";
import { MATCHED_SPAN, traceHref } from "../../state/links";
import { useChoice } from "../../state/location";
import { columnsFor, type Row } from "./columns";
import type { Search } from "./useSearch";

interface Props {
  search: Search;
  view: "traces" | "spans";
  tabs: ReactNode;
  /** How many spans match. */
  total: number | undefined;
  empty: ReactNode;
  onReading: (reading: boolean) => void;
}

/** The traces that hold a matching span, or those spans themselves. */
export function Results({ search, view, tabs, total, empty, onReading }: Props) {
  const [sort, setSort] = useChoice("sort", ["start", "duration"]);
  // Under a filter, the slow traces are those in which the matching spans were slow.
  const order = view === "traces" && sort === "duration" ? "span_duration" : sort;
  const params: Params = [...search.spanParams, ["sort", order]];
  const list = usePagedList<TraceSummary | ListedSpan>(view, view, params);
  const { rows } = list;
  const narrow = useNarrow();
  const columns = useMemo(() => columnsFor(view, rows ?? [], narrow), [view, rows, narrow]);
  const find = findText(search);
  const rowHref = (row: Row) =>
    traceHref(row.trace_id, find ? (row.span_id ?? MATCHED_SPAN) : view === "spans" ? row.span_id : undefined, find);

  const table = (listed: Row[]) => (
    <DataTable
      label={view === "traces" ? "Traces" : "Spans"}
      listId={view + formatQuery(params)}
      columns={columns}
      rows={listed}
      rowHref={rowHref}
      rowHeight={narrow ? 48 : 32}
      sort={sort}
      onSort={setSort}
      busy={list.outdated}
      hasMore={list.hasMore}
      onNearEnd={list.loadMore}
      onReading={onReading}
    />
  );

  return (
    <section className="results" aria-label="Results">
      <div className="toolbar slim">
        {tabs}
        <Segmented label="Order" options={{ start: "Newest", duration: "Slowest" }} value={sort} onChange={setSort} />
        <span className="muted figure wide-only">
          {rows?.length ? `${list.hasMore ? "First " : "All "}${formatCount(rows.length)}` : ""}
        </span>
        <span className="spacer" />
        <QueryMeta meta={list.meta} />
        <AlertLink on="spans" filters={search.spanFilters} />
        <SpanExport name={view} params={[...search.spanParams, ["unit", view]]} count={total} />
      </div>
      <Paged noun={view} list={list} empty={empty} advice="Still searching. A shorter window answers sooner.">
        {table}
      </Paged>
    </section>
  );
}

/** The search, as a trace's find box takes it. Empty where it says nothing of single spans. */
function findText({ filters, spanParams }: Search): string {
  const query = spanParams.find(([name]) => name === "traceql")?.[1];
  const ofSpans = filters.all.filter(({ key }) => key !== "min_trace_duration" && key !== "trace_id");
  return query ?? ofSpans.map((filter) => toEditableText(filter, filters.schema)).join(" ");
}
