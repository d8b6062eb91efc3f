import type { UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";
import { useMay } from "../../api/caller";
import { useReply } from "../../api/queries";
import type { OverWindow, Reply } from "../../api/types";
import { DataTable, type Column } from "../../components/DataTable";
import { Loaded } from "../../components/Loaded";
import { Segmented } from "../../components/Segmented";
import { TimeChart } from "../../components/TimeChart";
import { TimePicker } from "../../components/TimePicker";
import type { Chart, Series } from "../../components/timePlot";
import { formatBytes, formatCompact } from "../../lib/format";
import type { Params } from "../../lib/params";
import { DAY, formatDate, formatDay, parseTime } from "../../lib/time";
import { last, toRange } from "../../lib/timeWindow";
import { useChoice } from "../../state/location";
import { useTimeWindow } from "../../state/search";
import { Frame } from "./Frame";

type Usage = OverWindow<Reply<"usage">>;
type Figures = Omit<Usage["services"][number], "service">;

const MOST_SERIES = 6;
const BYTE_STEPS = Array.from({ length: 50 }, (_, power) => 2 ** power);

function columnsOf<Row extends Figures>(title: string, name: (row: Row) => string): Column<Row>[] {
  const figure = (heading: string, text: (row: Row) => string): Column<Row> => ({
    title: heading,
    width: "minmax(52px, 110px)",
    align: "right",
    cell: (row) => <span className="figure">{text(row)}</span>,
  });
  return [
    { title, width: "minmax(80px, 1fr)", cell: (row) => <span className="truncate">{name(row)}</span> },
    figure("Spans", ({ spans }) => formatCompact(spans)),
    figure("Errors", ({ errors }) => formatCompact(errors)),
    figure("Logs", ({ logs }) => formatCompact(logs)),
    figure("Est. size", ({ bytes }) => formatBytes(bytes)),
  ];
}

export function UsagePage() {
  const [window, setWindow] = useTimeWindow(last("7d"));
  const [by, setBy] = useChoice("by", ["service", "tenant"]);
  const params = Object.entries({ ...window });
  const usage = useReply<Usage>("usage", params);
  const controls = (
    <>
      {useMay("operator") && (
        <Segmented label="By" options={{ service: "Services", tenant: "Tenants" }} value={by} onChange={setBy} />
      )}
      <span className="spacer" />
      <TimePicker window={window} range={usage.data && toRange(usage.data.meta)} onChange={setWindow} />
    </>
  );
  return (
    <Frame view="Usage" controls={controls}>
      {by === "tenant" ? <Tenants params={params} /> : <Services query={usage} />}
    </Frame>
  );
}

function Services({ query }: { query: UseQueryResult<Usage> }) {
  const chart = useMemo(() => query.data && chartOf(query.data), [query.data]);
  return (
    <Loaded subject="the usage" query={query}>
      {({ services }) => (
        <>
          <div className="team-chart">{chart && <TimeChart title="Estimated bytes a day" chart={chart} />}</div>
          <DataTable
            label="Services"
            listId="usage"
            columns={columnsOf("Service", ({ service }: Usage["services"][number]) => service)}
            rows={services}
          />
        </>
      )}
    </Loaded>
  );
}

function Tenants({ params }: { params: Params }) {
  return (
    <Loaded subject="the usage" query={useReply<Reply<"store/usage">>("store/usage", params)}>
      {({ tenants, bytes_per_day, disk_free_bytes, full_on }) => (
        <>
          <p className={full_on ? "team-note failed" : "team-note"}>
            At {formatBytes(bytes_per_day)} a day, the {formatBytes(disk_free_bytes)} that are free{" "}
            {full_on ? `will be used up on ${formatDay(full_on)}.` : "are enough for all that is kept."}
          </p>
          <DataTable
            label="Tenants"
            listId="tenants"
            columns={columnsOf("Tenant", ({ tenant }: (typeof tenants)[number]) => tenant)}
            rows={tenants}
          />
        </>
      )}
    </Loaded>
  );
}

function chartOf({ services, days, meta }: Usage): Chart {
  const { start, end } = toRange(meta);
  const first = Math.min(
    Math.max(start - (start % DAY), end - (end % DAY) - 400 * DAY),
    ...days.slice(0, 1).map(({ date }) => parseTime(date)),
  );
  const times = Array.from({ length: Math.ceil((end - first) / DAY) }, (_, day) => first + day * DAY);
  const named = services.slice(0, MOST_SERIES).map(({ service }) => service);
  const series = [...named, "Others"].slice(0, services.length).map((label, index): Series => ({
    label,
    color: index < MOST_SERIES ? `--series-${index + 1}` : "--series-rest",
    values: times.map(() => 0),
  }));
  for (const { date, service, bytes } of days) {
    const values = series[named.includes(service) ? named.indexOf(service) : MOST_SERIES]?.values ?? [];
    const day = (parseTime(date) - first) / DAY;
    values[day] = (values[day] ?? 0) + bytes;
  }
  const periods = times.map((time) => formatDate(time, "utc"));
  return {
    shape: "bars",
    range: { start: first, end: first + times.length * DAY },
    times,
    step: DAY,
    series,
    periods,
    format: formatBytes,
    steps: BYTE_STEPS,
  };
}
