import { usePagedList } from "../../api/queries";
import type { Schema } from "../../api/types";
import { DataTable, type Column } from "../../components/DataTable";
import { Failure, Notice } from "../../components/Notice";
import { Skeleton } from "../../components/Skeleton";
import { Timestamp } from "../../components/Timestamp";
import { useNarrow } from "../../hooks/useNarrow";
import { Frame } from "./Frame";

type Entry = Schema<"AuditEntry">;

const COLUMNS: Column<Entry>[] = [
  { title: "Time", width: "150px", cell: ({ time }) => <Timestamp time={time} precision="second" /> },
  ...Object.entries({ Who: "who", Action: "action", Target: "target", Detail: "detail" } as const).map(
    ([title, field]): Column<Entry> => ({
      title,
      width: "minmax(0, 1fr)",
      cell: (entry) => <span className="truncate">{entry[field]}</span>,
    }),
  ),
];

export function AuditPage() {
  const { rows, error, retry, hasMore, loadMore } = usePagedList<Entry>("audit", "entries", []);
  const columns = COLUMNS.slice(0, useNarrow() ? 3 : undefined);
  const body = () => {
    if (error) return <Failure subject="the audit" error={error} onRetry={retry} />;
    if (!rows) return <Skeleton subject="the audit" lines={8} />;
    if (rows.length === 0)
      return (
        <Notice icon="inbox" title="Nothing has been changed">
          Triage, rules, tokens, pins, source maps and erasures are listed here.
        </Notice>
      );
    return (
      <DataTable label="Changes" listId="audit" columns={columns} rows={rows} hasMore={hasMore} onNearEnd={loadMore} />
    );
  };
  return <Frame view="Audit">{body()}</Frame>;
}
