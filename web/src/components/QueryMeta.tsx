import "./QueryMeta.css";

import type { Meta } from "../api/types";
import { formatDuration, plural } from "../lib/format";

/** How long a result took, and what served it. */
export function QueryMeta({ meta }: { meta: Meta | undefined }) {
  if (!meta) return null;
  const elapsed = meta.elapsed_ms < 1 ? "<1 ms" : formatDuration(Math.round(meta.elapsed_ms) * 1e6);
  const sources = meta.served_by.join(" + ");
  return (
    <span className="query-meta truncate" title={`Read ${plural(meta.rows_read, "row")} from ${sources} in ${elapsed}`}>
      {elapsed}
      {sources && ` · ${sources}`}
    </span>
  );
}
