import { useReply } from "../../api/queries";
import type { Reply, Schema } from "../../api/types";
import { DataTable, type Column } from "../../components/DataTable";
import { Loaded } from "../../components/Loaded";
import { Notice } from "../../components/Notice";
import { ServiceName } from "../../components/ServiceName";
import { Timestamp } from "../../components/Timestamp";
import { useNarrow } from "../../hooks/useNarrow";
import { formatCount, formatDuration } from "../../lib/format";
import { traceHref } from "../../state/links";
import { Frame } from "./Frame";

const COLUMNS: Column<Schema<"Pin">>[] = [
  {
    title: "Trace",
    width: "minmax(0, 2fr)",
    cell: ({ root_name }) => <span className="truncate">{root_name || "(no name)"}</span>,
  },
  { title: "Start", width: "170px", cell: ({ start }) => <Timestamp time={start} /> },
  { title: "Service", width: "minmax(0, 1fr)", cell: ({ root_service }) => <ServiceName service={root_service} /> },
  { title: "Duration", width: "90px", align: "right", cell: ({ duration_ns }) => formatDuration(duration_ns) },
  { title: "Spans", width: "70px", align: "right", cell: ({ span_count }) => formatCount(span_count) },
];

export function PinsPage() {
  const columns = COLUMNS.slice(0, useNarrow() ? 2 : undefined);
  return (
    <Frame view="Pins">
      <Loaded subject="the pins" query={useReply<Reply<"pins">>("pins", [])}>
        {({ pins }) =>
          pins.length > 0 ? (
            <DataTable
              label="Pinned traces"
              listId="pins"
              columns={columns}
              rows={pins}
              rowHref={({ trace_id }) => traceHref(trace_id)}
            />
          ) : (
            <Notice icon="inbox" title="No trace is pinned">
              Pin one on its page, and it stays past the retention, with its logs.
            </Notice>
          )
        }
      </Loaded>
    </Frame>
  );
}
