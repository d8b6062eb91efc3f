// Addresses that one page makes for another.

import { toParams, type Filter } from "../lib/filters";
import type { TimeWindow } from "../lib/timeWindow";
import { href } from "./location";

/** In place of a span id: open the trace where its failure began. */
export const FAILED_SPAN = "error";

export function traceHref(traceId: string, span?: string): string {
  return href(`/trace/${traceId}`, span ? [["span", span]] : []);
}

export function explorerHref(filters: Filter[], window: TimeWindow): string {
  return href("/", [...toParams(filters), ["from", window.from], ["to", window.to]]);
}
