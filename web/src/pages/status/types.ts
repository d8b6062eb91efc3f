// The reply of GET /api/v1/status.

export interface Usage {
  bytes: number;
  limit_bytes: number;
}

export interface Times {
  count: number;
  total_ns: number;
  p95_within_ns: number;
  max_ns: number;
}

export interface Counter {
  metric: string;
  reason: string;
  explanation: string;
  count: number;
}

export interface RouteTraffic {
  method: string;
  path: string;
  running: number;
  /** By HTTP status. */
  replies: Record<string, number>;
  times: Times;
}

export interface Refusal {
  time: string;
  tenant: string | null;
  route: string;
  status: number;
  reason: string;
  fix: string;
  count: number;
}

export interface Stored {
  retention_ns: number;
  disk_free_bytes: number;
  disk_size_bytes: number;
  tables: { name: string; rows: number; parts: number; bytes: number }[];
  rollups: { name: string; table: string; bytes: number; days: number; uncovered_days: number }[];
  syncs: { tenant: string; delay_ns: number | null; pending: number }[];
}

export interface Status {
  version: string;
  started: string;
  health: { state: "healthy" | "warning" | "failing"; summary: string };
  refusals: Refusal[];
  memory: Usage;
  bodies: Usage;
  queue: Usage;
  counters: Counter[];
  commits: Times;
  routes: RouteTraffic[];
  store: Stored | null;
  store_failure: string | null;
}
