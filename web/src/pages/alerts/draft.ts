// A rule as its form holds it, and as the API does.

import type { Schema } from "../../api/types";
import { formatCount, formatDuration, formatPercent } from "../../lib/format";

export type Rule = Schema<"Rule">;
export type WrittenRule = Schema<"WrittenRule">;
export type Subject = WrittenRule["on"];
export type Measure = NonNullable<WrittenRule["measure"]>;

export const SUBJECTS: Record<Subject, string> = {
  spans: "Spans",
  errors: "Errors",
  new_error: "A new error",
  regression: "A regression",
};

/** The subjects that aren't here have no limit. */
export const MEASURES: Partial<Record<Subject, Partial<Record<Measure, string>>>> = {
  spans: { count: "Count", errors: "Errors", error_rate: "Error rate", p50: "p50", p95: "p95", p99: "p99" },
  errors: { count: "Events", users: "Users" },
};

export interface Draft {
  on: Subject;
  measure: Measure;
  side: "above" | "below";
  /** A rate is in percent. */
  limit: string;
  /** One on each line. */
  filters: string;
  /** Likewise, as `name=value`. */
  labels: string;
  window: string;
  for: string;
  by: string;
  min_count: string;
  receiver: string;
}

export const isPercentile = (measure: Measure): boolean => measure.startsWith("p");

export function formatValue(measure: Measure, value: number): string {
  if (measure === "error_rate") return formatPercent(value, 1);
  return isPercentile(measure) ? formatDuration(value) : formatCount(value);
}

export function toDraft(rule: WrittenRule): Draft {
  const { on, measure = "count", window = "5m", by = "", receiver = "", filters = [], labels = {} } = rule;
  const limit = rule.below ?? rule.above ?? "";
  return {
    ...{ on, measure, window, by, receiver },
    side: rule.below === undefined ? "above" : "below",
    limit: String(measure === "error_rate" ? Number((100 * Number(limit)).toPrecision(12)) : limit),
    filters: filters.map((filter) => filter.replaceAll("\n", " ")).join("\n"),
    labels: Object.entries(labels)
      .map((label) => label.join("="))
      .join("\n"),
    for: rule.for ?? "0s",
    min_count: String(rule.min_count ?? ""),
  };
}

export function toRule(draft: Draft): WrittenRule {
  const { on, measure, side, window, by, receiver, min_count } = draft;
  const labels = linesOf(draft.labels).map(
    (line) => [line.split("=")[0] ?? "", line.split("=").slice(1).join("=")] as const,
  );
  return {
    on,
    filters: linesOf(draft.filters),
    ...(MEASURES[on] && { measure, [side]: limitOf(draft), window, for: draft.for, ...(by && { by }) }),
    ...(MEASURES[on] && min_count && { min_count: Number(min_count) }),
    ...(receiver && { receiver }),
    ...(labels.length > 0 && { labels: Object.fromEntries(labels) }),
  };
}

/** What is no number stays text, for the server to explain. */
function limitOf({ measure, limit }: Draft): number | string {
  const number = Number(limit.trim().replace(/%$/, "") || NaN);
  if (isPercentile(measure) || Number.isNaN(number)) return limit;
  return measure === "error_rate" ? Number((number / 100).toPrecision(12)) : number;
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

/** "p95 above 300ms in 5m, by service" */
export function describeRule(rule: WrittenRule): string {
  const { on, measure, side, limit, window, by } = toDraft(rule);
  const name = MEASURES[on]?.[measure];
  if (!name) return SUBJECTS[on];
  return `${name} ${side} ${limit}${measure === "error_rate" ? "%" : ""} in ${window}${by && `, by ${by}`}`;
}

export const routeOf = (name: string): string => `alerts/rules/${encodeURIComponent(name)}`;
