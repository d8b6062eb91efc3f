import "./SpanErrors.css";

import { useReply } from "../../api/queries";
import type { SpanBasics } from "../../api/types";
import { Link } from "../../components/Link";
import { Section } from "../../components/Section";
import { HOUR, parseTime } from "../../lib/time";
import { windowAround } from "../../lib/timeWindow";
import { groupHref } from "./search";
import type { Group } from "./types";

/** For the waterfall: links to the groups of whatever was reported on a span, by the span itself, a log or Sentry. */
export function SpanErrors({ traceId, span }: { traceId: string; span: SpanBasics }) {
  const window = windowAround(parseTime(span.start), 23 * HOUR, HOUR + span.duration_ns / 1e6);
  const params = Object.entries({ trace_id: traceId, span_id: span.span_id, ...window });
  const groups = useReply<{ groups: Group[] }>("errors", params).data?.groups;
  if (!groups?.length) return null;
  return (
    <Section title="Error groups">
      {groups.map(({ fingerprint, type, message }) => (
        <Link key={fingerprint} className="error-group-link link truncate" href={groupHref(fingerprint, [], window)}>
          {message ? `${type}: ${message}` : type}
        </Link>
      ))}
    </Section>
  );
}
