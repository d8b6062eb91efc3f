import "./ScanProgress.css";

import { useIsFetching, useQuery } from "@tanstack/react-query";
import { request } from "../../api/client";
import type { Reply } from "../../api/types";
import { useDebounced } from "../../hooks/useDebounced";
import { formatCompact } from "../../lib/format";

const SLOW_MS = 600;

/** How far the server has read, while an answer is slow to come. */
export function ScanProgress() {
  const waiting = useIsFetching({ predicate: ({ queryKey: [kind] }) => kind === "reply" || kind === "paged" }) > 0;
  const slow = useDebounced(waiting, SLOW_MS) && waiting;
  const { data } = useQuery({
    queryKey: ["progress"],
    queryFn: ({ signal }) => request<Reply<"progress">>("progress", { signal }),
    enabled: slow,
    refetchInterval: 400,
    gcTime: 0,
  });
  if (!slow || !data?.rows_to_read) return null;
  return (
    <p className="scan-progress floating" role="status">
      <progress aria-label="Rows read" value={data.rows_read} max={data.rows_to_read} />
      <span className="figure">
        Read {formatCompact(data.rows_read)} of {formatCompact(data.rows_to_read)} rows
      </span>
    </p>
  );
}
