import "./DoraPage.css";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { queryClient } from "../../api/cache";
import { request } from "../../api/client";
import { ExportButton } from "../../components/ExportButton";
import { QueryMeta } from "../../components/QueryMeta";
import { Segmented } from "../../components/Segmented";
import { TimeChart } from "../../components/TimeChart";
import type { Chart, Series } from "../../components/timePlot";
import { tableOf } from "../../lib/csv";
import { plural } from "../../lib/format";
import { formatQuery, type Params } from "../../lib/params";
import { toRange, toWindow, type TimeWindow } from "../../lib/timeWindow";
import { useChoice } from "../../state/location";
import { useZone } from "../../state/preferences";
import { Deployments } from "./Deployments";
import { Frame } from "./Frame";
import { periodAxis, SCALES } from "./measures";
import { useScope, useZoneName } from "./scope";
import { ScopeControls } from "./ScopeControls";
import type { Dora, DoraMeasure, DoraPoint, Interval } from "./types";

const TIERS = ["production", "staging", "testing", "development", "other"] as const;

interface Metric {
  title: string;
  shape: Chart["shape"];
  color: Series["color"];
  /** What follows the figure of the whole window. */
  explain: (whole: DoraPoint) => string;
}

const METRICS: Record<DoraMeasure, Metric> = {
  deployment_frequency: {
    title: "Deployment frequency",
    shape: "bars",
    color: "--series-count",
    explain: ({ deployments }) => `a day, from ${plural(deployments, "deployment")}`,
  },
  lead_time_s: {
    title: "Lead time for changes",
    shape: "lines",
    color: "--series-low",
    explain: () => "median, from merge to first deployment",
  },
  time_to_restore_s: {
    title: "Time to restore service",
    shape: "lines",
    color: "--series-middle",
    explain: () => "median time that an incident stayed open",
  },
  change_failure_rate: {
    title: "Change failure rate",
    shape: "bars",
    color: "--series-error",
    explain: ({ incidents, deployments }) => `${plural(incidents, "incident")} to ${plural(deployments, "deployment")}`,
  },
};
const MEASURES = Object.keys(METRICS) as DoraMeasure[];

/** So that the list is never older than the figures above it. */
const refreshList = () => queryClient.invalidateQueries({ queryKey: ["paged", "activity/deployments"] });

export function DoraPage() {
  const scope = useScope();
  const [interval, setInterval] = useChoice("interval", ["week", "day", "month"]);
  const [tier, setTier] = useChoice("tier", TIERS);
  const params: Params = [...scope.params, ["tier", tier]];
  const inZone: Params = [...params, ["tz", useZoneName()]];
  const query = useQuery({
    queryKey: ["dora", inZone, interval],
    queryFn: async ({ signal }) => {
      const ask = (each: string) => request<Dora>("activity/dora", { params: [...inZone, ["interval", each]], signal });
      // Medians don't add up, so the whole window is a question of its own.
      const [periods, all] = await Promise.all([ask(interval), ask("all"), refreshList()]);
      return { ...periods, whole: all.points[0] };
    },
    placeholderData: keepPreviousData,
  });
  return (
    <Frame view="DORA" query={query} controls={<ScopeControls searched={query.data?.meta} />}>
      {({ points, whole, meta }) => (
        <>
          <div className="toolbar activity-heading dora-controls">
            <Segmented
              label="Period"
              options={{ day: "Day", week: "Week", month: "Month" }}
              value={interval}
              onChange={setInterval}
            />
            <select
              className="field"
              aria-label="Environment tier"
              value={tier}
              onChange={(event) => setTier(event.target.value as typeof tier)}
            >
              {TIERS.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            <span className="muted wide-only">A period with a * is only partly in the window.</span>
            <span className="spacer" />
            <QueryMeta meta={meta} />
            <ExportButton
              subject="DORA metrics"
              table={() => tableOf(["date", "deployments", "incidents", ...MEASURES], points)}
            />
          </div>
          <div className="activity-charts" aria-busy={query.isPlaceholderData}>
            {MEASURES.map((measure) => (
              <DoraChart key={measure} {...{ measure, points, interval, whole }} searched={meta} />
            ))}
          </div>
          <Deployments key={formatQuery(params)} params={params} tier={tier} />
        </>
      )}
    </Frame>
  );
}

interface MetricChartProps {
  measure: DoraMeasure;
  points: DoraPoint[];
  interval: Interval;
  searched: TimeWindow;
  whole: DoraPoint | undefined;
}

function DoraChart({ measure, points, interval, searched, whole }: MetricChartProps) {
  const { title, shape, color, explain } = METRICS[measure];
  const { setWindow } = useScope();
  const zone = useZone();
  const chart = useMemo((): Chart => {
    const dates = points.map(({ date }) => date);
    const values = points.map((point) => point[measure]);
    return {
      ...periodAxis(dates, interval, zone, toRange(searched)),
      ...SCALES[measure],
      shape,
      series: [{ label: title, color, values }],
    };
  }, [measure, points, interval, zone, searched, title, shape, color]);
  const figure = whole?.[measure] ?? null;
  return (
    <section className="dora-metric" aria-label={title}>
      <TimeChart title={title} chart={chart} onZoom={(range) => setWindow(toWindow(range))}>
        <p className="truncate">
          <strong className="activity-figure figure">{figure === null ? "–" : chart.format(figure)}</strong>{" "}
          <span className="muted">{whole && (figure === null ? "nothing to measure" : explain(whole))}</span>
        </p>
      </TimeChart>
    </section>
  );
}
