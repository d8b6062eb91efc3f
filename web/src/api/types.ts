// The API's replies, under the API's own field names.

/** An integer that a double can't hold is a bigint. */
export type AttributeValue = string | number | bigint | boolean | null | AttributeValue[] | Attributes;
export interface Attributes {
  [key: string]: AttributeValue;
}

export interface Meta {
  served_by: string[];
  rows_read: number;
  elapsed_ms: number;
}

/** A query over a window also says what `now-1h` and its like came to. */
export interface WindowMeta extends Meta {
  from: string;
  to: string;
}

export interface ValueCount {
  value: string;
  count: number;
}

export type Status = "unset" | "ok" | "error";

export interface TraceSummary {
  trace_id: string;
  start: string;
  duration_ns: number;
  span_count: number;
  error_count: number;
  service_count: number;
  root_service: string;
  root_name: string;
  root_status: Status;
  has_root: boolean;
}

export interface SpanBasics {
  span_id: string;
  parent_span_id: string | null;
  name: string;
  sent_name: string;
  service: string;
  kind: string;
  start: string;
  duration_ns: number;
  status: Status;
  status_message: string;
  error: boolean;
}

export interface ListedSpan extends SpanBasics {
  trace_id: string;
}

export interface OutlineSpan extends SpanBasics {
  start_offset_ns: number;
  parent_index: number | null;
  event_count: number;
  logical_clock: number;
  depth: number;
  critical_ns: number;
}

export interface SpanEvent {
  time: string;
  name: string;
  attributes: Attributes;
}

export interface SpanLink {
  trace_id: string;
  span_id: string;
  trace_state: string;
  attributes: Attributes;
}

export interface FullSpan extends SpanBasics {
  attributes: Attributes;
  resource: Attributes;
  scope: { name: string; version: string; attributes: Attributes };
  events: SpanEvent[];
  links: SpanLink[];
}

export interface TraceWarning {
  code: "missing_parent" | "cycle" | "duplicate_span_id" | "truncated";
  span_id: string | null;
  message: string;
}

export interface TraceOutline {
  trace_id: string;
  spans: OutlineSpan[];
  warnings: TraceWarning[];
  meta: Meta;
}

export interface DurationSummary {
  min_ns: number;
  max_ns: number;
  p50_ns: number;
  p95_ns: number;
  p99_ns: number;
}

export interface Facets {
  total: number;
  facets: Partial<Record<string, ValueCount[]>>;
  duration: DurationSummary | null;
  meta: WindowMeta;
}

export interface TimeseriesPoint {
  time: string;
  count: number;
  errors: number;
  p50_ns: number | null;
  p95_ns: number | null;
  p99_ns: number | null;
}

export interface Timeseries {
  step_s: number;
  points: TimeseriesPoint[];
  meta: WindowMeta;
}

export interface Extent {
  first: string | null;
  last: string | null;
}

export interface Deployment {
  id: number;
  time: string;
  project: string;
  environment: string;
  ref: string;
  sha: string;
  merge_request_ids: number[];
}

export interface ImportResult {
  accepted: number;
  repeated: number;
  rejected: number;
  from: string | null;
  to: string | null;
  trace_id?: string | null;
  problems: string[];
}
