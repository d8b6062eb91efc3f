import type { Filter } from "../../lib/filters";
import type { Params } from "../../lib/params";
import { SPAN_FILTERS } from "../../lib/spanFilters";
import { ALL_TIME, LAST_HOUR, type TimeWindow } from "../../lib/timeWindow";
import { searchOfMetric } from "../../lib/traceql";
import { useFilters, useSearchParams, useTimeWindow, type Filters } from "../../state/search";

/** The question that the explorer's URL asks. */
export interface Search {
  filters: Filters;
  window: TimeWindow;
  setWindow: (window: TimeWindow) => void;
  /** The filters, with a TraceQL metric cut down to its search. */
  spanFilters: Filter[];
  /** For the routes that deal in spans. */
  spanParams: Params;
  /** Where the query is a TraceQL metric. The others then ask for the spans that it counts. */
  metricParams: Params | undefined;
}

export function useSearch(): Search {
  const filters = useFilters(SPAN_FILTERS);
  const [window, setWindow] = useTimeWindow(filters.valueOf("trace_id") ? ALL_TIME : LAST_HOUR);
  const paramsFor = useSearchParams();
  const counted = searchOfMetric(filters.valueOf("traceql") ?? "");
  const spanFilters = filters.all.map((filter) =>
    filter.key === "traceql" ? { ...filter, value: counted ?? filter.value } : filter,
  );
  const metricParams = counted === undefined ? undefined : paramsFor(filters.all, window);
  return { filters, window, setWindow, spanFilters, spanParams: paramsFor(spanFilters, window), metricParams };
}
