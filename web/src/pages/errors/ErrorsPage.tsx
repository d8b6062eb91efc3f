import "./ErrorsPage.css";

import { useState } from "react";
import { useCaller, useOtherTenants } from "../../api/caller";
import { usePagedList, useReply } from "../../api/queries";
import type { WindowMeta } from "../../api/types";
import { AlertLink } from "../../components/AlertLink";
import { DataTable } from "../../components/DataTable";
import { FilterBox } from "../../components/FilterBox";
import { Link } from "../../components/Link";
import { LiveControls } from "../../components/LiveControls";
import { Notice } from "../../components/Notice";
import { Paged } from "../../components/Paged";
import { QueryMeta } from "../../components/QueryMeta";
import { Segmented } from "../../components/Segmented";
import { TenantLinks } from "../../components/TenantLinks";
import { TimePicker } from "../../components/TimePicker";
import { useNarrow } from "../../hooks/useNarrow";
import { useTitle } from "../../hooks/useTitle";
import { formatFilter, type Filter } from "../../lib/filters";
import { plural } from "../../lib/format";
import { formatQuery, type Params } from "../../lib/params";
import { EVERY_DATE, toRange } from "../../lib/timeWindow";
import { href, setParams, useChoice } from "../../state/location";
import { NARROW_COLUMNS, WIDE_COLUMNS } from "./columns";
import { groupHref, isOnEvents, useSearch, type Search } from "./search";
import { SentrySetup } from "./SentrySetup";
import type { Group } from "./types";

const VIEWS: Record<string, string> = {
  unresolved: "Unresolved",
  regressed: "Regressed",
  resolved: "Resolved",
  ignored: "Ignored",
  all: "All",
};

const UNRESOLVED: Params = [
  ["state", "open"],
  ["state", "regressed"],
];

export function ErrorsPage() {
  const search = useSearch();
  const { filters, window, setWindow } = search;
  const hasState = filters.all.some(({ key }) => key === "state");
  const view = hasState ? (filters.valueOf("state") ?? "") : "unresolved";
  const setView = (next: string) => filters.setKey("state", next === "unresolved" ? "" : next);
  const originsOnly = filters.valueOf("origin") === "true";
  const me = useCaller()?.name ?? "";
  const mineOnly = filters.valueOf("assignee") === me;
  const [sort, setSort] = useChoice("sort", ["last_seen", "first_seen", "count", "users"]);
  const params: Params = [...search.params, ...(hasState ? [] : UNRESOLVED), ["sort", sort], ["limit", "30"]];
  const list = usePagedList<Group>("errors", "groups", params);
  const narrow = useNarrow();
  const [reading, setReading] = useState(false);
  useTitle("Errors");

  const table = (rows: Group[]) => (
    <DataTable
      label="Error groups"
      listId={`errors${formatQuery(params)}`}
      columns={narrow ? NARROW_COLUMNS : WIDE_COLUMNS}
      rows={rows}
      rowHref={(group) => groupHref(group.fingerprint, filters.all, window)}
      rowHeight={54}
      sort={sort}
      onSort={setSort}
      busy={list.outdated}
      hasMore={list.hasMore}
      onNearEnd={list.loadMore}
      onReading={setReading}
    />
  );

  return (
    <>
      <h1 className="visually-hidden">Errors</h1>
      <div className="toolbar search-toolbar">
        <FilterBox
          filters={filters}
          window={window}
          placeholder="Search messages and stacks, or filter: browser=Firefox"
        />
        <TimePicker window={window} range={list.meta && toRange(list.meta as WindowMeta)} onChange={setWindow} />
        <LiveControls window={window} held={reading} />
      </div>
      <div className="toolbar slim errors-views">
        <Segmented label="State" options={VIEWS} value={view} onChange={setView} />
        <button
          type="button"
          className="button"
          title="Leave out the errors that others have caused"
          aria-pressed={originsOnly}
          onClick={() => filters.setKey("origin", originsOnly ? "" : "true")}
        >
          Origins only
        </button>
        <button
          type="button"
          className="button"
          aria-pressed={mineOnly}
          onClick={() => filters.setKey("assignee", mineOnly ? "" : me)}
        >
          Mine
        </button>
        <span className="muted figure wide-only">{list.total !== undefined && plural(list.total, "group")}</span>
        <span className="spacer" />
        <Link className="link wide-only" href={href("/sourcemaps")}>
          Source maps
        </Link>
        {!narrow && <QueryMeta meta={list.meta} />}
        <AlertLink on="errors" filters={filters.all.filter(isOnEvents)} />
      </div>
      <Paged noun="errors" list={list} empty={<NoGroups search={search} />}>
        {table}
      </Paged>
    </>
  );
}

/** Tells a search that found nothing from a store that has never had an error. */
function NoGroups({ search: { filters } }: { search: Search }) {
  const ever = useReply<{ total_groups: number }>("errors", Object.entries({ ...EVERY_DATE, limit: "1" }));
  const others = useOtherTenants().filter(({ errors }) => errors > 0);
  if (ever.isPending) return null;
  if (ever.data?.total_groups === 0) {
    const how =
      "Failed spans and OpenTelemetry error logs show up here by themselves. To report from a Sentry SDK, change its DSN";
    const actions = (
      <>
        <TenantLinks tenants={others} of="errors" />
        <SentrySetup />
      </>
    );
    return (
      <Notice icon="inbox" title={others.length > 0 ? "This tenant has no errors" : "No errors yet"} actions={actions}>
        {others.length > 0 ? `${how}. Or choose a tenant that has some:` : `${how}:`}
      </Notice>
    );
  }
  const actions = (
    <>
      <button type="button" className="button" onClick={() => setParams({ ...EVERY_DATE, state: "all" })}>
        Search all time and states
      </button>
      {filters.all.some(isOnAttribute) && (
        <button type="button" className="button" onClick={() => filters.set(filters.all.map(asWords))}>
          Look for it in the messages
        </button>
      )}
      {filters.all.length > 0 && (
        <button type="button" className="button" onClick={() => filters.set([])}>
          Clear the filters
        </button>
      )}
    </>
  );
  return (
    <Notice icon="search" title="No errors match" actions={actions}>
      No group in this state has an event that is in the window and passes the filters.
    </Notice>
  );
}

function isOnAttribute({ key }: Filter): boolean {
  return key.startsWith("attr.");
}

function asWords(filter: Filter): Filter {
  return isOnAttribute(filter)
    ? { key: "q", operator: "=", value: formatFilter(filter).slice("attr.".length) }
    : filter;
}
