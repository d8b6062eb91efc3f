// The replies of the activity routes.

import type { Meta, WindowMeta } from "../../api/types";

export interface ActivityMeta extends Meta {
  /** Null until the store has data that is whole. */
  synced_at: string | null;
}

export interface Contributor {
  user_id: number;
  username: string | null;
  pushes: number;
  issues_created: number;
  issues_closed: number;
  merge_requests_created: number;
  merge_requests_merged: number;
  merge_requests_closed: number;
  merge_requests_approved: number;
  total: number;
}

export interface Contributions {
  users: Contributor[];
  meta: ActivityMeta & WindowMeta;
}

export interface CalendarDay {
  date: string;
  count: number;
}

export interface FeedEvent {
  id: number;
  time: string;
  username: string | null;
  project: string | null;
  action_name: string | null;
  target_type: string | null;
  target_id: number | null;
}

export interface DoraPoint {
  date: string;
  deployments: number;
  incidents: number;
  deployment_frequency: number;
  lead_time_s: number | null;
  time_to_restore_s: number | null;
  change_failure_rate: number | null;
}

export interface Dora {
  points: DoraPoint[];
  meta: ActivityMeta & WindowMeta;
}

export type Interval = "day" | "week" | "month";
export type DoraMeasure = "deployment_frequency" | "lead_time_s" | "time_to_restore_s" | "change_failure_rate";

export interface InsightsChart {
  title: string;
  description: string;
  type: "bar" | "line" | "stacked-bar";
  group_by: Interval | "all";
  measure: DoraMeasure | "count";
  periods: string[];
  series: { label: string; values: (number | null)[] }[];
}

export interface Insights {
  reports: { key: string; title: string; charts: InsightsChart[] }[];
  meta: ActivityMeta;
}

export interface Place {
  id: number;
  path: string;
  name: string;
}

export interface Users {
  users: { id: number; username: string; name: string }[];
  meta: ActivityMeta;
}
