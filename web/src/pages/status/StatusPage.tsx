import "./StatusPage.css";

import type { ReactNode } from "react";
import { refresh } from "../../api/cache";
import { useReply } from "../../api/queries";
import { Failure, InlineFailure } from "../../components/Notice";
import { Skeleton } from "../../components/Skeleton";
import { Timestamp } from "../../components/Timestamp";
import { useRepeat } from "../../hooks/useRepeat";
import { useTitle } from "../../hooks/useTitle";
import { formatBytes, formatCount, formatDuration, plural } from "../../lib/format";
import { Inputs, Requests, Rollups, Syncs, Tables } from "./Figures";
import { Refusals } from "./Refusals";
import type { Status, Usage } from "./types";

const REFRESH_PAUSE_MS = 3000;

export function StatusPage() {
  useTitle("Status");
  const { data: status, error, refetch } = useReply<Status>("status", []);
  useRepeat(refresh, REFRESH_PAUSE_MS, status !== undefined);
  if (!status) {
    if (error) return <Failure subject="the status" error={error} onRetry={() => void refetch()} />;
    return <Skeleton subject="the status" lines={8} />;
  }
  const { store } = status;
  return (
    <div className="status">
      <header>
        <h1>Spanfold {status.version}</h1>
        <p className="muted">
          All tenants, since <Timestamp time={status.started} />
        </p>
      </header>
      <p className="status-health" data-state={status.health.state} role="status">
        {status.health.summary}
      </p>
      {error && <InlineFailure subject="the latest status" error={error} />}
      {status.store_failure && <InlineFailure subject="the store's figures" error={new Error(status.store_failure)} />}
      {store?.alert_troubles.map(({ tenant, rule, receiver, waiting = 0, reason }, index) => (
        <p key={index} className="status-health" data-state="warning">
          {receiver
            ? `The receiver ${receiver} has ${plural(waiting, "notification")} waiting: ${reason}`
            : `The rule ${rule} of ${tenant} fails: ${reason}`}
        </p>
      ))}
      <Tiles status={status} />
      {status.refusals.length > 0 && <Refusals refusals={status.refusals} />}
      <div className="status-columns">
        <div>
          <Inputs counters={status.counters} anyRefused={status.refusals.length > 0} />
          <Requests routes={status.routes} />
        </div>
        {store && (
          <div>
            {store.syncs.length > 0 && <Syncs syncs={store.syncs} />}
            <Rollups rollups={store.rollups} />
            <Tables tables={store.tables} />
          </div>
        )}
      </div>
    </div>
  );
}

function Tiles({ status: { counters, commits, queue, memory, store } }: { status: Status }) {
  const total = (name: string) => counters.reduce((sum, { metric, count }) => sum + (metric === name ? count : 0), 0);
  return (
    <dl className="status-tiles">
      <Tile title="Spans accepted" figure={formatCount(total("spans_accepted"))}>
        {formatCount(total("spans_repeated"))} repeated, {formatCount(total("spans_rejected"))} rejected
      </Tile>
      <Tile title="Mean commit" figure={commits.count > 0 ? formatDuration(commits.total_ns / commits.count) : "–"}>
        {plural(commits.count, "commit")}
        {commits.count > 0 && `, 95% within ${formatDuration(commits.p95_within_ns)}`}
      </Tile>
      <UsageTile title="Queue" usage={queue} />
      <UsageTile title="Memory" usage={memory} />
      {store && (
        <Tile title="Disk" figure={formatBytes(store.tables.reduce((sum, { bytes }) => sum + bytes, 0))}>
          {formatBytes(store.disk_free_bytes)} of {formatBytes(store.disk_size_bytes)} free
        </Tile>
      )}
    </dl>
  );
}

function UsageTile({ title, usage }: { title: string; usage: Usage }) {
  return (
    <Tile title={title} figure={formatBytes(usage.bytes)}>
      <progress aria-label={title} value={usage.bytes} max={usage.limit_bytes} /> of {formatBytes(usage.limit_bytes)}
    </Tile>
  );
}

function Tile({ title, figure, children }: { title: string; figure: string; children: ReactNode }) {
  return (
    <div>
      <dt className="caption">{title}</dt>
      <dd className="figure">{figure}</dd>
      <dd className="muted">{children}</dd>
    </div>
  );
}
