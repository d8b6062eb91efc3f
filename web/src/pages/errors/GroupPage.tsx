import "./GroupPage.css";

import { useMemo } from "react";
import { useReply } from "../../api/queries";
import { FilterBox } from "../../components/FilterBox";
import { Icon } from "../../components/Icon";
import { Link } from "../../components/Link";
import { Failure, InlineFailure, Notice } from "../../components/Notice";
import { ServiceName } from "../../components/ServiceName";
import { Skeleton } from "../../components/Skeleton";
import { TimeChart } from "../../components/TimeChart";
import { TimePicker } from "../../components/TimePicker";
import type { Chart } from "../../components/timePlot";
import { useDeploymentMarkers } from "../../hooks/useDeploymentMarkers";
import { useTitle } from "../../hooks/useTitle";
import { formatCompact, plainText } from "../../lib/format";
import { formatQuery } from "../../lib/params";
import { parseTime, SECOND } from "../../lib/time";
import { toRange, toWindow } from "../../lib/timeWindow";
import { href, lastHref } from "../../state/location";
import { Events } from "./Events";
import { titleOf, useSearch, type Search } from "./search";
import { Summary } from "./Summary";
import { StateBadge, Triage } from "./Triage";
import type { GroupReply } from "./types";

export function GroupPage({ id }: { id: string }) {
  const search = useSearch();
  const { filters, window, setWindow, params } = search;
  const { data: group, error, refetch } = useReply<GroupReply>(`errors/${id}`, params);
  useTitle(group ? titleOf(group).slice(0, 100) : "Error");

  if (!group && error) {
    const away = (
      <Link className="button" href={href("/errors")}>
        Show all errors
      </Link>
    );
    return <Failure subject="the error" error={error} onRetry={() => void refetch()} actions={away} />;
  }
  if (!group) return <Skeleton subject="the error" lines={10} />;
  return (
    <>
      <Heading group={group} />
      <div className="toolbar search-toolbar">
        <FilterBox filters={filters} window={window} placeholder="Filter this error's events" />
        <TimePicker window={window} range={toRange(group.meta)} onChange={setWindow} />
      </div>
      {error && <InlineFailure subject="the error" error={error} onRetry={() => void refetch()} />}
      <div className="group">
        <div className="group-main">
          {group.count === 0 ? (
            <NoEvents group={group} search={search} />
          ) : (
            <>
              <Histogram group={group} search={search} />
              <Events key={formatQuery(params)} fingerprint={id} search={search} />
            </>
          )}
        </div>
        <Summary group={group} search={search} />
      </div>
    </>
  );
}

interface Props {
  group: GroupReply;
  search: Search;
}

function Heading({ group }: { group: GroupReply }) {
  return (
    <header className="group-heading">
      <Link className="button square" href={lastHref("/errors")} aria-label="Back to the errors">
        <Icon name="left" />
      </Link>
      <div>
        <div className="group-title">
          <h1 className="truncate">{group.type}</h1>
          <StateBadge state={group.state} />
          <ServiceName service={group.service} />
        </div>
        <p>{plainText(group.message)}</p>
      </div>
      <Triage group={group} />
    </header>
  );
}

function Histogram({ group, search }: Props) {
  const { markers } = useDeploymentMarkers([group.service], search.window);
  const chart = useMemo(
    (): Chart => ({
      shape: "bars",
      range: toRange(group.meta),
      step: group.step_s * SECOND,
      times: group.histogram.map(({ time }) => parseTime(time)),
      format: formatCompact,
      whole: true,
      series: [
        {
          label: "Events",
          color: "--series-error",
          values: group.histogram.map(({ count }) => count),
          summary: formatCompact(group.count),
        },
      ],
    }),
    [group],
  );
  return (
    <div className="group-chart">
      <TimeChart title="Events" chart={chart} markers={markers} onZoom={(range) => search.setWindow(toWindow(range))} />
    </div>
  );
}

function NoEvents({ group, search }: Props) {
  const widen = () => {
    search.filters.set([]);
    search.setWindow({ from: group.first_seen_ever, to: "now" });
  };
  const action = (
    <button type="button" className="button primary" onClick={widen}>
      Show all its events
    </button>
  );
  return (
    <Notice icon="search" title="No events match" actions={action}>
      This error has no event that is in the window and passes the filters.
    </Notice>
  );
}
