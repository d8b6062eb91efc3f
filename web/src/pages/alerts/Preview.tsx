import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { request } from "../../api/client";
import type { OverWindow, Reply } from "../../api/types";
import { TimeChart } from "../../components/TimeChart";
import type { Chart } from "../../components/timePlot";
import { Timestamp } from "../../components/Timestamp";
import { useDebounced } from "../../hooks/useDebounced";
import { plural } from "../../lib/format";
import { parseTime, SECOND } from "../../lib/time";
import { toRange } from "../../lib/timeWindow";
import { formatValue, isPercentile, MEASURES, toRule, type Draft, type Measure } from "./draft";

type Answer = OverWindow<Reply<"alerts/preview", "post">>;

const MOST_LISTED = 10;

/** When the rule would have fired. Until it has a limit, the chart alone helps to choose one. */
export function Preview({ draft }: { draft: Draft }) {
  const settled = useDebounced(draft);
  const { on, measure, limit } = settled;
  const body = JSON.stringify(
    toRule({ ...settled, ...(!limit && { side: "above", limit: isPercentile(measure) ? "1s" : "1" }) }),
  );
  const { data, error } = useQuery({
    queryKey: ["preview", body],
    queryFn: ({ signal }) => request<Answer>("alerts/preview", { method: "POST", body, signal }),
    placeholderData: keepPreviousData,
  });
  const chart = useMemo(() => data && chartOf(data, measure), [data, measure]);
  const firings = limit || !MEASURES[on] ? data?.firings : undefined;
  const markers = firings?.map(({ from, group }) => ({ time: parseTime(from), label: `Fired ${group}` }));
  return (
    <section aria-label="Preview">
      <h2 className="caption">The last day</h2>
      {error && (
        <p className="failed" role="alert">
          {error.message}
        </p>
      )}
      {chart && <TimeChart title={MEASURES[on]?.[measure] ?? "Groups"} chart={chart} markers={markers} />}
      {data && firings && <p>It would have fired {plural(data.total_firings, "time")}.</p>}
      <ul>
        {firings
          ?.slice(-MOST_LISTED)
          .reverse()
          .map(({ group, from, value }) => (
            <li key={`${group}\n${from}`} className="muted">
              <Timestamp time={from} /> {group} {MEASURES[on] && formatValue(measure, value)}
            </li>
          ))}
      </ul>
    </section>
  );
}

function chartOf({ points, step_s, meta }: Answer, measure: Measure): Chart {
  return {
    shape: "bars",
    range: toRange(meta),
    times: points.map(({ time }) => parseTime(time)),
    step: step_s * SECOND,
    series: [{ label: "Value", color: "--series-count", values: points.map(({ value }) => value) }],
    format: (value) => formatValue(measure, value),
    whole: measure !== "error_rate",
  };
}
