import "./ContributionsPage.css";

import { useMemo } from "react";
import { useReply } from "../../api/queries";
import { DataTable, type Column } from "../../components/DataTable";
import { ExportButton } from "../../components/ExportButton";
import { Notice } from "../../components/Notice";
import { QueryMeta } from "../../components/QueryMeta";
import { useNarrow } from "../../hooks/useNarrow";
import { tableOf } from "../../lib/csv";
import { formatCount } from "../../lib/format";
import { maxBy, percent, sum } from "../../lib/math";
import { formatQuery } from "../../lib/params";
import { useChoice } from "../../state/location";
import { Frame } from "./Frame";
import { userReference } from "./Picker";
import { useActivityHref, useScope } from "./scope";
import { ScopeControls } from "./ScopeControls";
import type { Contributions, Contributor } from "./types";

const KINDS = {
  pushes: "Pushes",
  issues_created: "Issues opened",
  issues_closed: "Issues closed",
  merge_requests_created: "MRs opened",
  merge_requests_approved: "MRs approved",
  merge_requests_merged: "MRs merged",
  merge_requests_closed: "MRs closed",
};
type Kind = keyof typeof KINDS;
const KIND_KEYS = Object.keys(KINDS) as Kind[];

export function ContributionsPage() {
  const { params } = useScope();
  const query = useReply<Contributions>("activity/contributions", params);
  return (
    <Frame view="Contributions" query={query} controls={<ScopeControls searched={query.data?.meta} />}>
      {(reply) =>
        reply.users.length === 0 ? (
          <Notice icon="search" title="No contributions in this window">
            Widen the window, or choose another group or project.
          </Notice>
        ) : (
          <>
            <Totals users={reply.users} busy={query.isPlaceholderData} />
            <Contributors reply={reply} listId={formatQuery(params)} busy={query.isPlaceholderData} />
          </>
        )
      }
    </Frame>
  );
}

function Totals({ users, busy }: { users: Contributor[]; busy: boolean }) {
  const totalOf = (kind: Kind) => sum(users.map((user) => user[kind]));
  const figures = {
    Contributors: users.length,
    Pushes: totalOf("pushes"),
    "Issues opened": totalOf("issues_created"),
    "Issues closed": totalOf("issues_closed"),
    "Merge requests opened": totalOf("merge_requests_created"),
    "Merge requests merged": totalOf("merge_requests_merged"),
  };
  return (
    <dl className="contribution-totals" aria-busy={busy}>
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd className="activity-figure figure">{formatCount(figure)}</dd>
        </div>
      ))}
    </dl>
  );
}

function Contributors({
  reply: { users, meta },
  listId,
  busy,
}: {
  reply: Contributions;
  listId: string;
  busy: boolean;
}) {
  const [sort, setSort] = useChoice("sort", ["total", ...KIND_KEYS]);
  const rows = useMemo(() => [...users].sort((a, b) => b[sort] - a[sort]), [users, sort]);
  const hrefOf = useActivityHref();
  const narrow = useNarrow();
  return (
    <section className="activity-list contributors" aria-label="Contributors">
      <div className="toolbar activity-heading">
        <h2>By person</h2>
        <span className="spacer" />
        <QueryMeta meta={meta} />
        <ExportButton
          subject="contributions"
          table={() => tableOf(["user_id", "username", ...KIND_KEYS, "total"], rows)}
        />
      </div>
      <DataTable
        label="Contributions"
        listId={`contributions${listId}${sort}`}
        columns={columnsFor(maxBy(users, (user) => user.total)?.total ?? 0, narrow)}
        rows={rows}
        rowHref={(user) => hrefOf("/activity/people", { user: userReference(user.user_id, user.username) })}
        sort={sort}
        onSort={setSort}
        busy={busy}
      />
    </section>
  );
}

/** `most` is the total that fills a row's bar. */
function columnsFor(most: number, narrow: boolean): Column<Contributor, Kind | "total">[] {
  const count = (value: number) => <span className={value ? "figure" : "figure muted"}>{formatCount(value)}</span>;
  return [
    {
      title: "Person",
      width: "minmax(110px, 1.5fr)",
      cell: (user) => <span className="result-name truncate">{user.username ?? `User ${user.user_id}`}</span>,
    },
    {
      title: "Total",
      width: narrow ? "56px" : "minmax(110px, 2fr)",
      sort: "total",
      cell: (user) => (
        <>
          <strong className="contributor-total figure">{formatCount(user.total)}</strong>
          <span className="activity-bar wide-only">
            <i style={{ width: percent(user.total / most) }} />
          </span>
        </>
      ),
    },
    ...KIND_KEYS.map((kind) => ({
      title: KINDS[kind],
      width: "minmax(104px, 1fr)",
      align: "right" as const,
      sort: kind,
      cell: (user: Contributor) => count(user[kind]),
    })),
  ];
}
