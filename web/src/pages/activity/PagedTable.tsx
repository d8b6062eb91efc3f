import type { ReactNode } from "react";
import { requestAll, usePagedList } from "../../api/queries";
import { DataTable, type Column } from "../../components/DataTable";
import { ExportButton } from "../../components/ExportButton";
import { Paged } from "../../components/Paged";
import { QueryMeta } from "../../components/QueryMeta";
import type { Cell } from "../../lib/csv";
import { formatQuery, type Params } from "../../lib/params";

interface Props<Row> {
  title: string;
  route: string;
  /** The field of the reply that holds the rows, and their name in messages. */
  field: string;
  params: Params;
  columns: Column<Row, never>[];
  toTable: (rows: Row[]) => Cell[][];
  empty: ReactNode;
  /** Beside the title. */
  children?: ReactNode;
}

/** A list that scrolls on. Its export has every row, also those not yet scrolled to. */
export function PagedTable<Row>({ title, route, field, params, columns, toTable, empty, children }: Props<Row>) {
  const list = usePagedList<Row>(route, field, params);
  const table = (rows: Row[]) => (
    <DataTable
      label={title}
      listId={route + formatQuery(params)}
      columns={columns}
      rows={rows}
      busy={list.outdated}
      hasMore={list.hasMore}
      onNearEnd={list.loadMore}
    />
  );
  return (
    <section className="activity-list" aria-label={title}>
      <div className="toolbar activity-heading">
        <h2>{title}</h2>
        {children}
        <span className="spacer" />
        <QueryMeta meta={list.meta} />
        <ExportButton subject={field} table={async () => toTable(await requestAll<Row>(route, field, params))} />
      </div>
      <Paged noun={field} list={list} empty={empty}>
        {table}
      </Paged>
    </section>
  );
}
