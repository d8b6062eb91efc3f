import { useMemo } from "react";
import { ExportButton } from "../../components/ExportButton";
import { TimeChart } from "../../components/TimeChart";
import type { Chart, Series } from "../../components/timePlot";
import type { Cell } from "../../lib/csv";
import { percent, sum } from "../../lib/math";
import { useZone } from "../../state/preferences";
import { periodAxis, SCALES } from "./measures";
import type { InsightsChart, Interval } from "./types";

const PALETTE_SIZE = 8;

/** One chart of a report: over time, or a bar for each label where the query has no `group_by`. */
export function InsightsFigure({ chart }: { chart: InsightsChart }) {
  const title = chart.title || "Untitled chart";
  return (
    <section className="insights-figure" aria-label={title}>
      {chart.group_by === "all" ? (
        <LabelBars title={title} chart={chart} />
      ) : (
        <Trend title={title} chart={chart} interval={chart.group_by} />
      )}
      <Warnings warnings={chart.warnings} />
      <footer>
        <span className="muted spacer">{chart.description}</span>
        <ExportButton subject={title} table={() => toTable(chart)} />
      </footer>
    </section>
  );
}

export function Warnings({ warnings }: Pick<InsightsChart, "warnings">) {
  return warnings.map(({ line, message }) => (
    <p key={`${line} ${message}`} className="insights-warning" role="note">{`Line ${line}: ${message}`}</p>
  ));
}

function Trend({ title, chart, interval }: { title: string; chart: InsightsChart; interval: Interval }) {
  const zone = useZone();
  const drawn = useMemo(
    (): Chart => ({
      ...periodAxis(chart.periods, interval, zone),
      ...SCALES[chart.measure],
      shape: chart.type === "line" ? "lines" : "bars",
      series: seriesOf(chart),
    }),
    [chart, interval, zone],
  );
  return <TimeChart title={title} chart={drawn} />;
}

function LabelBars({ title, chart }: { title: string; chart: InsightsChart }) {
  const series = seriesOf(chart);
  const most = Math.max(1, ...series.map(({ values }) => values[0] ?? 0));
  return (
    <div className="insights-breakdown">
      <h2>{title}</h2>
      <dl>
        {series.map(({ label, color, values, summary }, index) => (
          <div key={index}>
            <dt className="truncate">{label}</dt>
            <dd className="figure">{summary}</dd>
            <dd className="activity-bar">
              <i style={{ width: percent((values[0] ?? 0) / most), background: `var(${color})` }} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** The last series of a count has the items with none of the labels, which GitLab calls `undefined`. */
function seriesOf({ series, measure }: InsightsChart): Series[] {
  if (measure !== "count") return series.map((only) => ({ ...only, color: "--series-1" }));
  return series.map(({ label, values }, index) => {
    const summary = SCALES.count.format(sum(values.map(Number)));
    if (series.length === 1) return { label: "All", color: "--series-1", values, summary };
    if (index === series.length - 1) return { label: "Other", color: "--series-rest", values, summary };
    return { label, color: `--series-${1 + (index % PALETTE_SIZE)}`, values, summary };
  });
}

function toTable(chart: InsightsChart): Cell[][] {
  const series = seriesOf(chart);
  if (chart.group_by === "all") {
    return [["label", "count"], ...series.map(({ label, values }) => [label, values[0] ?? null])];
  }
  return [
    ["date", ...series.map(({ label }) => label)],
    ...chart.periods.map((date, period) => [date, ...series.map(({ values }) => values[period] ?? null)]),
  ];
}
