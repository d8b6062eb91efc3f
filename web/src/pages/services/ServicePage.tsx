import "./ServicesPage.css";

import { useReply } from "../../api/queries";
import type { Facets, Timeseries } from "../../api/types";
import { Link } from "../../components/Link";
import { LiveControls } from "../../components/LiveControls";
import { InlineFailure } from "../../components/Notice";
import { ServiceName } from "../../components/ServiceName";
import { TimePicker } from "../../components/TimePicker";
import { Unconverted } from "../../components/Unconverted";
import { useDeploymentMarkers } from "../../hooks/useDeploymentMarkers";
import { useTitle } from "../../hooks/useTitle";
import { formatFilter, withFilters } from "../../lib/filters";
import { SPAN_FILTERS } from "../../lib/spanFilters";
import { LAST_HOUR, toRange } from "../../lib/timeWindow";
import { href } from "../../state/location";
import { useFilters, useSearchParams, useTimeWindow } from "../../state/search";
import { Charts } from "../explorer/Charts";
import { ErrorList, ValueList } from "./lists";
import { ServiceMap } from "./map/ServiceMap";

/** One service: its requests over time, its operations, versions and errors, and its neighbours on the map. */
export function ServicePage() {
  const filters = useFilters(SPAN_FILTERS);
  const [window, setWindow] = useTimeWindow(LAST_HOUR);
  const service = filters.valueOf("service") ?? "";
  const others = filters.all.filter(({ key }) => key !== "service");
  const requests = withFilters(filters.all, [{ key: "entry", operator: "=", value: "true" }], SPAN_FILTERS);
  const params = useSearchParams()(requests, window);
  const timeseries = useReply<Timeseries>("timeseries", params);
  const facets = useReply<Facets>("facets", params);
  const deployments = useDeploymentMarkers([service], window);
  useTitle(service);
  return (
    <>
      <div className="toolbar">
        <h1 className="service-title">
          <ServiceName service={service} />
        </h1>
        <span className="muted truncate">{others.map(formatFilter).join(" ")}</span>
        <Link className="button" href={href("/", params)}>
          Traces
        </Link>
        <Link className="button" href={href("/", [...params, ["view", "differences"]])}>
          What differs
        </Link>
        <span className="spacer" />
        <TimePicker window={window} range={timeseries.data && toRange(timeseries.data.meta)} onChange={setWindow} />
        <LiveControls window={window} held={false} />
      </div>
      <Unconverted meta={timeseries.data?.meta} />
      {facets.error && !timeseries.error && <InlineFailure subject="the percentiles" error={facets.error} />}
      <div className="services-body">
        <Charts query={timeseries} duration={facets.data?.duration} deployments={deployments} onZoom={setWindow} />
        <div className="service-lists">
          <ValueList title="Operations" by="name" params={params} />
          <ValueList title="Versions" by="version" params={params} />
          <ErrorList
            filters={filters.all.filter(({ key }) => ["service", "env", "version"].includes(key))}
            window={window}
          />
        </div>
        <ServiceMap filters={others} window={window} around={service} />
      </div>
    </>
  );
}
