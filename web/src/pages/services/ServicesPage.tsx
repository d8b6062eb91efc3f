import "./ServicesPage.css";

import { useState } from "react";
import { useReply } from "../../api/queries";
import type { OverWindow, Reply } from "../../api/types";
import { DataTable } from "../../components/DataTable";
import { ExportButton } from "../../components/ExportButton";
import { FilterBox } from "../../components/FilterBox";
import { LiveControls } from "../../components/LiveControls";
import { Failure, InlineFailure, Notice } from "../../components/Notice";
import { QueryMeta } from "../../components/QueryMeta";
import { Segmented } from "../../components/Segmented";
import { Skeleton } from "../../components/Skeleton";
import { TimePicker } from "../../components/TimePicker";
import { Unconverted } from "../../components/Unconverted";
import { useNarrow } from "../../hooks/useNarrow";
import { useTitle } from "../../hooks/useTitle";
import { formatQuery } from "../../lib/params";
import { SPAN_FILTERS } from "../../lib/spanFilters";
import { toRfc3339 } from "../../lib/time";
import { LAST_HOUR, toRange } from "../../lib/timeWindow";
import { serviceHref } from "../../state/links";
import { useChoice } from "../../state/location";
import { useFilters, useSearchParams, useTimeWindow } from "../../state/search";
import { columnsFor, MEASURES, type Service } from "./columns";
import { ServiceMap } from "./map/ServiceMap";

type Services = OverWindow<Reply<"services">>;

const EXPORTED = ["service", "count", "estimated", "errors", "p50_ns", "p95_ns", "p99_ns"] as const;

/** Each service's requests, errors and latency, against the window before. Or the map. */
export function ServicesPage() {
  const filters = useFilters(SPAN_FILTERS);
  const [window, setWindow] = useTimeWindow(LAST_HOUR);
  const [sort, setSort] = useChoice("sort", ["requests", "errors", "p50", "p95", "p99"]);
  const [view, setView] = useChoice("view", ["list", "map"]);
  const [reading, setReading] = useState(false);
  const narrow = useNarrow();
  useTitle("Services");

  const paramsFor = useSearchParams();
  const params = paramsFor(filters.all, window);
  const { data, error, refetch, isPlaceholderData } = useReply<Services>("services", params);
  const range = data && toRange(data.meta);
  const earlier = range &&
    range.start > 0 && { from: toRfc3339(Math.max(0, 2 * range.start - range.end)), to: toRfc3339(range.start) };
  const before = useReply<Services>(
    "services",
    paramsFor(filters.all, earlier || window),
    Boolean(earlier) && !isPlaceholderData,
  );
  const isComparable = earlier && !before.isPlaceholderData;
  const rows = data?.services.toSorted((one, other) => MEASURES[sort](other) - MEASURES[sort](one));

  const rowHref = ({ service }: Service) => serviceHref(service, filters.all, window);
  const body = () => {
    if (view === "map") return <ServiceMap filters={filters.all} window={window} />;
    if (error) return <Failure subject="the services" error={error} onRetry={() => void refetch()} />;
    if (!rows) return <Skeleton subject="the services" lines={12} />;
    if (rows.length === 0)
      return (
        <Notice icon="search" title="No service took a request">
          Widen the window, or remove a filter.
        </Notice>
      );
    const columns = columnsFor(isComparable ? before.data?.services : undefined, narrow);
    return (
      <DataTable
        label="Services"
        listId={formatQuery([...params, ["sort", sort]])}
        columns={columns}
        rows={rows}
        rowHref={rowHref}
        rowHeight={narrow ? 48 : 32}
        sort={sort}
        onSort={setSort}
        busy={isPlaceholderData}
        onReading={setReading}
      />
    );
  };
  return (
    <>
      <h1 className="visually-hidden">Services</h1>
      <div className="toolbar search-toolbar">
        <FilterBox filters={filters} window={window} placeholder="Filter, as in env=production" />
        <TimePicker window={window} range={range} onChange={setWindow} />
        <LiveControls window={window} held={reading} />
      </div>
      <Unconverted meta={data?.meta} />
      <div className="toolbar slim">
        <Segmented label="View" options={{ list: "List", map: "Map" }} value={view} onChange={setView} />
        <span className="muted wide-only">
          {view === "list"
            ? "Changes are against the window before."
            : "An edge shows its count, p95 and errors. Dashes are messages."}
        </span>
        <span className="spacer" />
        <QueryMeta meta={data?.meta} />
        <ExportButton
          subject="services"
          table={() => [[...EXPORTED], ...(rows ?? []).map((row) => EXPORTED.map((name) => row[name]))]}
        />
      </div>
      {before.error && !error && <InlineFailure subject="the window before" error={before.error} />}
      <div className="services-body">{body()}</div>
    </>
  );
}
