import "./Frame.css";

import { useCallback, useState, type ReactNode } from "react";
import { refresh } from "../../api/cache";
import { IconButton } from "../../components/IconButton";
import { Link } from "../../components/Link";
import { Failure } from "../../components/Notice";
import { Skeleton } from "../../components/Skeleton";
import { useRepeat } from "../../hooks/useRepeat";
import { useTitle } from "../../hooks/useTitle";
import { formatDuration } from "../../lib/format";
import { HOUR, MINUTE, parseTime, SECOND } from "../../lib/time";
import { href } from "../../state/location";
import { NoActivity } from "./NoActivity";
import { useActivityHref } from "./scope";
import type { ActivityMeta } from "./types";

const VIEWS = {
  Contributions: "/activity",
  People: "/activity/people",
  DORA: "/activity/dora",
  Insights: "/activity/insights",
};

const STALE_AFTER_MS = HOUR;

interface Props<Reply> {
  view: keyof typeof VIEWS;
  /** The page's main query. The frame shows its wait, its failure and how fresh its data is. */
  query: { data: Reply | undefined; error: Error | null };
  controls: ReactNode;
  children: (reply: Reply) => ReactNode;
}

/** What every activity page has around its own content. */
export function Frame<Reply extends { meta: ActivityMeta }>(props: Props<Reply>) {
  const { view, controls, children } = props;
  const { data, error } = props.query;
  const hrefOf = useActivityHref();
  const viewer = data?.meta.viewer;
  useTitle(view);

  const body = () => {
    if (error) {
      const startOver = (
        <Link className="button" href={href(VIEWS[view])}>
          Start over
        </Link>
      );
      return <Failure subject="the activity" error={error} onRetry={() => void refresh()} actions={startOver} />;
    }
    if (!data) return <Skeleton subject="the activity" lines={12} />;
    return data.meta.synced_at ? children(data) : <NoActivity />;
  };

  return (
    <>
      <h1 className="visually-hidden">{view}</h1>
      <div className="toolbar activity-toolbar">
        <nav className="segmented" aria-label="Activity">
          {Object.entries(VIEWS).map(([name, path]) => (
            <Link key={name} href={hrefOf(path)} aria-current={name === view ? "page" : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        {controls}
        <div className="activity-state">
          {viewer && <span className="badge truncate">As seen by {viewer}</span>}
          {data?.meta.synced_at && <Freshness syncedAt={data.meta.synced_at} />}
          <IconButton className="wide-only" icon="refresh" label="Refresh" onClick={() => void refresh()} />
        </div>
      </div>
      {body()}
    </>
  );
}

function Freshness({ syncedAt }: { syncedAt: string }) {
  const [now, setNow] = useState(Date.now);
  const tick = useCallback(async () => setNow(Date.now()), []);
  useRepeat(tick, 10 * SECOND, true);
  const age = now - parseTime(syncedAt);
  const ago = age < MINUTE ? "just now" : `${formatDuration(Math.floor(age / MINUTE) * MINUTE * 1e6)} ago`;
  return (
    <span className="freshness figure" data-stale={age > STALE_AFTER_MS} title={`The data is as of ${syncedAt}`}>
      <i className="swatch" />
      Synced {ago}
    </span>
  );
}
