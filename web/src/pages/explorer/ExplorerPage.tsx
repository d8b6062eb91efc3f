import "./ExplorerPage.css";

import { useState } from "react";
import { refresh } from "../../api/cache";
import { useReply } from "../../api/queries";
import type { Extent, Facets, Timeseries } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { MOST_FACET_VALUES } from "../../components/Facet";
import { FilterBox } from "../../components/FilterBox";
import { IconButton } from "../../components/IconButton";
import { Link } from "../../components/Link";
import { LiveControls } from "../../components/LiveControls";
import { Failure } from "../../components/Notice";
import { Segmented } from "../../components/Segmented";
import { TimePicker } from "../../components/TimePicker";
import { Unconverted } from "../../components/Unconverted";
import { useDeploymentMarkers } from "../../hooks/useDeploymentMarkers";
import { useNarrow } from "../../hooks/useNarrow";
import { useTitle } from "../../hooks/useTitle";
import { formatFilter, type Operator } from "../../lib/filters";
import { toRange } from "../../lib/timeWindow";
import { href, useChoice } from "../../state/location";
import type { Filters } from "../../state/search";
import { Breakdown } from "./causes/Breakdown";
import { Differences } from "./causes/Differences";
import { Charts } from "./Charts";
import { EmptyStore } from "./EmptyStore";
import { MetricChart } from "./MetricChart";
import { MisdatedSpans } from "./MisdatedSpans";
import { NoResults } from "./NoResults";
import { Results } from "./Results";
import { ScanProgress } from "./ScanProgress";
import { Sidebar } from "./Sidebar";
import { usePinnedFacets } from "./usePinnedFacets";
import { useSearch } from "./useSearch";

const VIEWS = { traces: "Traces", spans: "Spans", breakdown: "Breakdown", differences: "What differs" };

export function ExplorerPage() {
  const [view, setView] = useChoice("view", ["traces", "spans", "breakdown", "differences"]);
  const search = useSearch();
  const { filters, window, setWindow, spanParams, metricParams } = search;
  const pinned = usePinnedFacets();
  const facets = useReply<Facets>("facets", [
    ...spanParams,
    ["facet_limit", String(MOST_FACET_VALUES + 1)],
    ...pinned.keys.map((key): [string, string] => ["facet", key]),
  ]);
  const timeseries = useReply<Timeseries>("timeseries", spanParams, !metricParams);
  const nothingMatches = facets.data?.total === 0;
  // It waits its turn, since it only tells what the search has missed.
  const extent = useReply<Extent>("extent", [], facets.data !== undefined);
  const deployments = useDeploymentMarkers(servicesShown(facets.data, filters), window);
  const narrow = useNarrow();
  const [reading, setReading] = useState(false);
  const [showingFacets, setShowingFacets] = useState(false);
  useTitle(filters.all.map(formatFilter).join(" ") || "Traces");

  if (nothingMatches && extent.data?.last === null && !extent.data.meta.unconverted_days) return <EmptyStore />;

  const sidebar = <Sidebar query={facets} search={search} pinned={pinned} />;
  const tabs = <Segmented label="List" options={VIEWS} value={view} onChange={setView} />;
  const empty = <NoResults search={search} extent={extent.data} searched={facets.data?.meta} />;
  // When the server is away or refuses the filters, every pane fails alike. Say so once.
  const failure =
    !facets.data && !timeseries.data && facets.error?.message === timeseries.error?.message && facets.error;
  return (
    <>
      <h1 className="visually-hidden">Traces</h1>
      <div className="toolbar search-toolbar">
        <FilterBox
          filters={filters}
          window={window}
          placeholder="Filter, as in service=checkout or { TraceQL }, or paste a trace id"
        />
        {narrow && <IconButton icon="filter" label="Facets" onClick={() => setShowingFacets(true)} />}
        {!narrow && <SpanScope filters={filters} />}
        <TimePicker window={window} range={facets.data && toRange(facets.data.meta)} onChange={setWindow} />
        <LiveControls window={window} held={reading} />
      </div>
      <ScanProgress />
      <Unconverted meta={facets.data?.meta} />
      <MisdatedSpans extent={extent.data} searched={facets.data && toRange(facets.data.meta)} onShow={setWindow} />
      {failure ? (
        <Failure subject="the traces" error={failure} onRetry={() => void refresh()} actions={<StartOver />} />
      ) : (
        <div className="explorer">
          {!narrow && <aside aria-label="Facets">{sidebar}</aside>}
          <div className="explorer-results">
            {metricParams ? (
              <MetricChart params={metricParams} onZoom={setWindow} />
            ) : (
              <Charts
                query={timeseries}
                duration={facets.data?.duration}
                deployments={deployments}
                onZoom={setWindow}
              />
            )}
            {view === "breakdown" ? (
              <Breakdown search={search} tabs={tabs} empty={empty} onReading={setReading} />
            ) : view === "differences" ? (
              <Differences search={search} tabs={tabs} facets={facets} onReading={setReading} />
            ) : (
              <Results
                search={search}
                view={view}
                tabs={tabs}
                total={facets.data?.total}
                empty={empty}
                onReading={setReading}
              />
            )}
          </div>
        </div>
      )}
      {narrow && showingFacets && (
        <Dialog title="Facets" onClose={() => setShowingFacets(false)}>
          <SpanScope filters={filters} />
          <div className="explorer-facets">{sidebar}</div>
        </Dialog>
      )}
    </>
  );
}

/** The facet also lists the services that its own filters leave out. */
function servicesShown(facets: Facets | undefined, filters: Filters): string[] {
  const listed = facets?.facets.service?.map(({ value }) => value) ?? [];
  const has = (operator: Operator, value: string) => filters.has({ key: "service", operator, value });
  return listed.filter((service) => (filters.valueOf("service") ? has("=", service) : !has("!=", service)));
}

function SpanScope({ filters }: { filters: Filters }) {
  return (
    <Segmented
      label="Spans to search"
      options={{ all: "All spans", root: "Root spans" }}
      value={filters.valueOf("root") === "true" ? "root" : "all"}
      onChange={(scope) => filters.setKey("root", scope === "root" ? "true" : "")}
    />
  );
}

function StartOver() {
  return (
    <Link className="button" href={href("/")}>
      Start a new search
    </Link>
  );
}
