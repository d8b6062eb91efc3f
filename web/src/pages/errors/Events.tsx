import "./Events.css";

import { usePagedList } from "../../api/queries";
import { Link } from "../../components/Link";
import { InlineFailure } from "../../components/Notice";
import { Section } from "../../components/Section";
import { Skeleton } from "../../components/Skeleton";
import { Timestamp } from "../../components/Timestamp";
import type { Filter } from "../../lib/filters";
import { plainText } from "../../lib/format";
import { traceHref } from "../../state/links";
import { setParams, useParam } from "../../state/location";
import { Cause } from "./Cause";
import { Circumstances } from "./Circumstances";
import { groupHref, type Search } from "./search";
import { Stack } from "./Stack";
import type { Occurrence } from "./types";

const SOURCES = { span_event: "exception on a span", span_status: "failed span", log: "log", sentry: "Sentry SDK" };

/** A group's events, newest first, and the chosen one in full. */
export function Events({ fingerprint, search }: { fingerprint: string; search: Search }) {
  const list = usePagedList<Occurrence>(`errors/${fingerprint}/events`, "events", [...search.params, ["limit", "25"]]);
  const wanted = useParam("event");
  const chosen = Math.max(0, list.rows?.findIndex(({ id }) => id === wanted) ?? 0);
  const event = list.rows?.[chosen];
  const filterHref = (...added: Filter[]) => groupHref(fingerprint, [...search.filters.all, ...added], search.window);
  if (!list.rows && !list.error) return <Skeleton subject="the events" lines={8} />;
  return (
    <>
      {list.error && <InlineFailure subject="the events" error={list.error} onRetry={list.retry} />}
      {event && (
        <>
          <Section
            title={chosen === 0 ? "Newest event" : "Chosen event"}
            note={<span className="badge">{SOURCES[event.source]}</span>}
          >
            <div className="event">
              <p className="event-message">{plainText(event.message) || "(no message)"}</p>
              {event.caused_by && <Cause fingerprint={event.caused_by} window={search.window} />}
              {event.stack && <Stack key={event.id} event={event} />}
            </div>
          </Section>
          <Section title="Events">
            <div className="event-list">
              <table aria-label="Events">
                <thead>
                  <tr>
                    {["Time", "Message", "User", "Version", "Trace"].map((title) => (
                      <th key={title}>{title}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {list.rows?.map((row, index) => (
                    <Row
                      key={index}
                      event={row}
                      chosen={index === chosen}
                      onChoose={() => setParams({ event: row.id }, { replace: true })}
                    />
                  ))}
                </tbody>
              </table>
              {list.hasMore && (
                <button type="button" className="link" onClick={list.loadMore}>
                  Show older events
                </button>
              )}
            </div>
          </Section>
          <Circumstances event={event} filterHref={filterHref} />
        </>
      )}
    </>
  );
}

function Row({ event, chosen, onChoose }: { event: Occurrence; chosen: boolean; onChoose: () => void }) {
  return (
    <tr aria-current={chosen || undefined} onClickCapture={onChoose}>
      <td>
        {/* The row takes the click; the button lets the keyboard make one. */}
        <button type="button" title="Show this event">
          <Timestamp time={event.time} />
        </button>
      </td>
      <td className="truncate">{plainText(event.message)}</td>
      <td className="truncate">{event.user}</td>
      <td className="truncate">{event.version}</td>
      <td>
        {event.trace_id && !event.has_trace && (
          <span className="muted" title={`The trace ${event.trace_id}`}>
            {event.trace_expired ? "expired" : "not stored"}
          </span>
        )}
        {event.trace_id && event.has_trace && (
          <Link
            className="link mono"
            href={traceHref(event.trace_id, event.span_id ?? undefined)}
            title="Open the trace"
          >
            {event.trace_id.slice(0, 8)}
          </Link>
        )}
      </td>
    </tr>
  );
}
