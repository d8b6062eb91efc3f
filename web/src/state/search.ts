// The window and the filters of a page, under the same names in its URL as in the API's.

import { useMemo } from "react";
import { fromParam, sameFilter, toParams, withFilters, type Filter, type FilterSchema } from "../lib/filters";
import type { Params } from "../lib/params";
import { sameWindow, type TimeWindow } from "../lib/timeWindow";
import { setParams, updateParams, useParam, useParams } from "./location";

export function useTimeWindow(fallback: TimeWindow): [TimeWindow, (window: TimeWindow) => void] {
  const from = useParam("from") ?? fallback.from;
  const to = useParam("to") ?? fallback.to;
  const setWindow = (window: TimeWindow) => {
    setParams(sameWindow(window, fallback) ? { from: null, to: null } : { ...window });
  };
  return [{ from, to }, setWindow];
}

/** What the API takes for some filters in a window. The page's `rollups` goes along. */
export function useSearchParams(): (filters: readonly Filter[], window: TimeWindow) => Params {
  const rollups = useParam("rollups");
  return (filters, window) => [...toParams(filters), ...Object.entries({ ...window, ...(rollups && { rollups }) })];
}

export interface Filters {
  schema: FilterSchema;
  all: Filter[];
  has: (filter: Filter) => boolean;
  /** The value of `key=`. */
  valueOf: (key: string) => string | undefined;
  set: (filters: Filter[]) => void;
  add: (...filters: Filter[]) => void;
  remove: (filter: Filter) => void;
  /** Puts `key=value` in place of every filter on that key; an empty value only removes them. */
  setKey: (key: string, value: string) => void;
}

export function useFilters(schema: FilterSchema): Filters {
  const params = useParams();
  return useMemo(() => {
    const all = params.flatMap((param) => fromParam(param, schema) ?? []);
    const set = (filters: Filter[]) => {
      updateParams((present) => [...toParams(filters), ...present.filter((param) => !fromParam(param, schema))]);
    };
    return {
      schema,
      all,
      set,
      has: (filter) => all.some((other) => sameFilter(other, filter)),
      valueOf: (key) => all.find((filter) => filter.key === key && filter.operator === "=")?.value,
      add: (...filters) => {
        set(withFilters(all, filters, schema));
      },
      remove: (filter) => {
        set(all.filter((other) => !sameFilter(other, filter)));
      },
      setKey: (key, value) => {
        const others = all.filter((filter) => filter.key !== key);
        set(value ? [...others, { key, operator: "=", value }] : others);
      },
    };
  }, [params, schema]);
}
