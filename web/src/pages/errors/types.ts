// The replies of the /errors routes.

import type { Attributes, ValueCount, WindowMeta } from "../../api/types";

export type State = "open" | "resolved" | "ignored" | "regressed";

export interface Breakdown {
  distinct: number;
  top: ValueCount[];
}

export interface Group {
  fingerprint: string;
  type: string;
  message: string;
  service: string;
  state: State;
  count: number;
  users: number;
  /** Null when no event is in the window and passes the filters. */
  first_seen: string | null;
  last_seen: string | null;
  first_seen_ever: string;
  first_version: string;
  browsers: Breakdown;
  urls: Breakdown;
  versions: Breakdown;
  histogram: { time: string; count: number }[];
}

export interface GroupReply extends Group {
  step_s: number;
  meta: WindowMeta;
}

export interface Frame {
  function: string;
  file: string;
  line: number | null;
  library: boolean;
}

export interface Occurrence {
  time: string;
  source: "span_event" | "span_status" | "log" | "sentry";
  message: string;
  stack: string;
  frames: Frame[];
  trace_id: string | null;
  span_id: string | null;
  user: string;
  url: string;
  browser: string;
  version: string;
  attributes: Attributes;
  resource: Attributes;
}
