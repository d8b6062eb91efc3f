import { useReply } from "../../api/queries";
import type { Reply } from "../../api/types";
import { Link } from "../../components/Link";
import { InlineFailure } from "../../components/Notice";
import { Section } from "../../components/Section";
import { toParams, type Filter } from "../../lib/filters";
import { formatCompact, formatCount, formatDuration, formatPercent } from "../../lib/format";
import type { Params } from "../../lib/params";
import type { TimeWindow } from "../../lib/timeWindow";
import { href } from "../../state/location";
import { groupHref, titleOf } from "../errors/search";

const LIMIT = ["limit", "8"] as const;

/** The commonest values of a key among the spans that `params` select. Each leads to its traces. */
export function ValueList({ title, by, params }: { title: string; by: string; params: Params }) {
  const { data, error } = useReply<Reply<"breakdown">>("breakdown", [...params, ["by", by], LIMIT]);
  return (
    <Section title={title}>
      {error && <InlineFailure subject={`the ${title.toLowerCase()}`} error={error} />}
      {data?.rows.map(({ values: [value], count, errors, p95_ns }, index) => (
        <Link key={index} href={href("/", [...params.filter(([name]) => name !== by), [by, value ?? ""]])}>
          <span className="truncate">{value ?? "none"}</span>
          {errors > 0 && <span className="failed figure">{formatPercent(errors, count)} failed</span>}
          <span className="muted figure">{formatCompact(count)}</span>
          <span className="figure">p95 {formatDuration(p95_ns)}</span>
        </Link>
      ))}
      {data && data.distinct > data.rows.length && (
        <Link className="link" href={href("/", [...params, ["view", "breakdown"], ["by", by]])}>
          All {formatCount(data.distinct)}
        </Link>
      )}
    </Section>
  );
}

export function ErrorList({ filters, window }: { filters: Filter[]; window: TimeWindow }) {
  const params = [...toParams(filters), ...Object.entries(window)];
  const { data, error } = useReply<Reply<"errors">>("errors", [...params, ["sort", "count"], LIMIT]);
  return (
    <Section title="Error groups">
      {error && <InlineFailure subject="the errors" error={error} />}
      {data?.groups.length === 0 && <p className="muted">None in this window.</p>}
      {data?.groups.map(({ fingerprint, type, message, count }) => (
        <Link key={fingerprint} href={groupHref(fingerprint, filters, window)}>
          <span className="truncate">{titleOf({ type, message })}</span>
          <span className="muted figure">{formatCompact(count)}</span>
        </Link>
      ))}
      {data?.next_cursor && (
        <Link className="link" href={href("/errors", [...params, ["state", "all"]])}>
          All of them
        </Link>
      )}
    </Section>
  );
}
