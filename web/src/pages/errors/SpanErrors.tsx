import "./SpanErrors.css";

import { useReply } from "../../api/queries";
import type { SpanBasics } from "../../api/types";
import { Icon } from "../../components/Icon";
import { Link } from "../../components/Link";
import { Section } from "../../components/Section";
import { HOUR, parseTime } from "../../lib/time";
import { last, windowAround } from "../../lib/timeWindow";
import { lastHref, wasVisited } from "../../state/location";
import { groupHref, titleOf } from "./search";
import type { Group } from "./types";

const MOST_FINDINGS = 3;

interface Props {
  traceId: string;
  span: SpanBasics;
}

/** The groups of a trace's errors, each with its title and its address. */
function useGroups({ traceId, span }: Props, filters: Record<string, string>) {
  const start = parseTime(span.start);
  const around = windowAround(start, 23 * HOUR, HOUR + span.duration_ns / 1e6);
  const params = Object.entries({ trace_id: traceId, ...filters, ...around });
  const groups = useReply<{ groups: Group[] }>("errors", params).data?.groups ?? [];
  // A group opens as it was left, or else as the list would show it.
  const window = Date.now() - start < 23 * HOUR ? last("24h") : around;
  return groups.map(({ fingerprint, type, message }) => ({
    title: titleOf({ type, message }),
    href: wasVisited(`/errors/${fingerprint}`)
      ? lastHref(`/errors/${fingerprint}`)
      : groupHref(fingerprint, [], window),
  }));
}

/** For a span's panel: whatever was reported on it, by the span itself, a log or Sentry. */
export function SpanErrors(props: Props) {
  const groups = useGroups(props, { span_id: props.span.span_id });
  if (groups.length === 0) return null;
  return (
    <Section title="Error groups">
      {groups.map(({ title, href }) => (
        <Link key={href} className="error-group-link link truncate" href={href}>
          {title}
        </Link>
      ))}
    </Section>
  );
}

/** For a trace's findings: where its errors began, also if no span of it is marked. `span` is its root. */
export function TraceErrors(props: Props) {
  return useGroups(props, { origin: "true" })
    .slice(0, MOST_FINDINGS)
    .map(({ title, href }) => (
      <Link key={href} className="finding" data-tone="error" href={href}>
        <Icon name="alert" size={12} />
        <strong>Error</strong>
        <span className="truncate">{title}</span>
      </Link>
    ));
}
