import { usePagedList } from "../../api/queries";
import type { Schema } from "../../api/types";
import { DataTable, type Column } from "../../components/DataTable";
import { Notice } from "../../components/Notice";
import { Paged } from "../../components/Paged";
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
  const list = usePagedList<Entry>("audit", "entries", []);
  const columns = COLUMNS.slice(0, useNarrow() ? 3 : undefined);
  const empty = (
    <Notice icon="inbox" title="Nothing has been changed">
      Triage, rules, tokens, pins, source maps and erasures are listed here.
    </Notice>
  );
  return (
    <Frame view="Audit">
      <Paged noun="changes" list={list} empty={empty}>
        {(rows) => (
          <DataTable
            label="Changes"
            listId="audit"
            columns={columns}
            rows={rows}
            hasMore={list.hasMore}
            onNearEnd={list.loadMore}
          />
        )}
      </Paged>
    </Frame>
  );
}
