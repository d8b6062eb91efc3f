import type { SpanBasics } from "../../api/types";

/** Equal for the same span in two replies. An id alone won't do: two spans of a trace may share one. */
export function identityOf({ span_id, service, kind, name, start, duration_ns }: SpanBasics): string {
  return [span_id, service, kind, name, start, duration_ns].join("\0");
}
