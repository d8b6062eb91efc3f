import "./Charts.css";

import type { UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";
import type { DurationSummary, Timeseries } from "../../api/types";
import { InlineFailure } from "../../components/Notice";
import { QueryMeta } from "../../components/QueryMeta";
import { Segmented } from "../../components/Segmented";
import { Skeleton } from "../../components/Skeleton";
import { TimeChart } from "../../components/TimeChart";
import type { Chart } from "../../components/timePlot";
import type { DeploymentMarkers } from "../../hooks/useDeploymentMarkers";
import { useNarrow } from "../../hooks/useNarrow";
import { formatBriefDuration, formatCompact, formatDuration, formatPercent } from "../../lib/format";
import { sum } from "../../lib/math";
import { parseTime, SECOND } from "../../lib/time";
import { toRange, toWindow, type TimeWindow } from "../../lib/timeWindow";
import { useChoice } from "../../state/location";

const TITLES = { count: "Spans", errors: "Errors", latency: "Latency" };
const METRICS = ["count", "errors", "latency"] as const;
const PERCENTILE_COLORS = { p50: "--series-low", p95: "--series-middle", p99: "--series-high" } as const;

interface Props {
  query: UseQueryResult<Timeseries>;
  /** Over the whole window, which the buckets' percentiles can't be added up to. */
  duration: DurationSummary | null | undefined;
  deployments: DeploymentMarkers;
  onZoom: (window: TimeWindow) => void;
}

/** Count, errors and latency side by side; on a phone, one at a time. */
export function Charts({ query, duration, deployments, onZoom }: Props) {
  const { data, error } = query;
  const charts = useMemo(() => data && toCharts(data, duration), [data, duration]);
  const narrow = useNarrow();
  const [chosen, choose] = useChoice("chart", METRICS);
  return (
    <section className="charts" aria-label="Charts" aria-busy={query.isPlaceholderData}>
      {error && <InlineFailure subject="the charts" error={error} onRetry={() => void query.refetch()} />}
      {query.isPending && <Skeleton subject="the charts" lines={5} />}
      {charts && (
        <>
          <div className="charts-row">
            {(narrow ? [chosen] : METRICS).map((metric) => (
              <TimeChart
                key={metric}
                title={TITLES[metric]}
                chart={charts[metric]}
                markers={deployments.markers}
                onZoom={(range) => onZoom(toWindow(range))}
              />
            ))}
          </div>
          <div className="charts-footer">
            {narrow ? (
              <Segmented label="Chart" options={TITLES} value={chosen} onChange={choose} />
            ) : (
              <span>
                {formatDuration((data?.step_s ?? 0) * 1e9)} a step. Drag across a chart to zoom. {deployments.note}
              </span>
            )}
            <QueryMeta meta={data?.meta} />
          </div>
        </>
      )}
    </section>
  );
}

function toCharts(
  { points, step_s, meta }: Timeseries,
  duration: Props["duration"],
): Record<keyof typeof TITLES, Chart> {
  const axis = { range: toRange(meta), step: step_s * SECOND, times: points.map(({ time }) => parseTime(time)) };
  const counts = points.map((point) => point.count);
  const errors = points.map((point) => point.errors);
  const bars = { ...axis, shape: "bars", format: formatCompact, whole: true } as const;
  const errorSummary = `${formatCompact(sum(errors))} (${formatPercent(sum(errors), sum(counts))})`;
  return {
    count: {
      ...bars,
      series: [{ label: "Spans", color: "--series-count", values: counts, summary: formatCompact(sum(counts)) }],
    },
    errors: { ...bars, series: [{ label: "Errors", color: "--series-error", values: errors, summary: errorSummary }] },
    latency: {
      ...axis,
      shape: "lines",
      format: formatDuration,
      formatMark: formatBriefDuration,
      whole: true,
      series: (["p50", "p95", "p99"] as const).map((label) => ({
        label,
        color: PERCENTILE_COLORS[label],
        values: points.map((point) => point[`${label}_ns`]),
        summary: duration ? formatDuration(duration[`${label}_ns`]) : "–",
      })),
    },
  };
}
