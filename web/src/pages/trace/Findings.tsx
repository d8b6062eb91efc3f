import "./Findings.css";

import { useMemo } from "react";
import { Icon } from "../../components/Icon";
import { ServiceName } from "../../components/ServiceName";
import { formatCount, formatDuration, formatPercent, plural } from "../../lib/format";
import { TraceErrors } from "../errors/SpanErrors";
import type { Trace } from "./analysis";
import type { SpanNode } from "./tree";
import { MOST_LOGS } from "./useLogs";
import type { TraceView } from "./useTraceView";
import { WARNING_LABELS } from "./warnings";

const MAX_HOTSPOTS = 3;
/** The share of the trace's time below which a runner-up isn't worth a mention. */
const MIN_SHARE = 0.05;

/** What to look at first: where the time went, where the failure began, and what is wrong with the trace itself. */
export function Findings({ trace, view }: { trace: Trace; view: TraceView }) {
  const { firstFailure } = trace;
  const total = trace.duration;
  const hotspots = trace.hotspots
    .slice(0, MAX_HOTSPOTS)
    .filter(({ shareNs }, rank) => rank === 0 || shareNs >= total * MIN_SHARE);
  const flaws = useMemo(() => groupByWarning(trace.nodes), [trace]);
  const truncation = trace.outline.warnings.find(({ code }) => code === "truncated");
  const leadTo = (node: SpanNode) => ({ "aria-current": node === view.selected, onClick: () => view.jumpTo(node) });

  return (
    <section className="findings" aria-label="Findings">
      {hotspots.length > 0 && <span className="caption">Time went to</span>}
      {hotspots.map(({ worst, count, shareNs }) => (
        <button
          key={worst.key}
          type="button"
          className="finding"
          title="Its own share of the trace's time"
          {...leadTo(worst)}
        >
          <ServiceName service={worst.span.service} />
          <span className="truncate">{worst.span.name}</span>
          {count > 1 && <span className="muted">×{formatCount(count)}</span>}
          <strong className="figure">{formatPercent(shareNs, total)}</strong>
          <span className="muted figure">{formatDuration(shareNs)}</span>
        </button>
      ))}
      {firstFailure && (
        <button type="button" className="finding" data-tone="error" {...leadTo(firstFailure)}>
          <Icon name="alert" size={12} />
          <strong>First failure</strong>
          <span className="truncate">
            {firstFailure.span.service} {firstFailure.span.name}
          </span>
        </button>
      )}
      {trace.root && <TraceErrors traceId={trace.outline.trace_id} span={trace.root.span} />}
      {[...flaws].map(([label, nodes]) => (
        <button
          key={label}
          type="button"
          className="finding"
          data-tone="warning"
          onClick={() => view.jumpAmong(nodes, 1)}
        >
          <Icon name="warning" size={12} />
          {label}
          {nodes.length > 1 && ` ×${formatCount(nodes.length)}`}
        </button>
      ))}
      {view.logs.bySpan.size > 0 && (
        <button type="button" className="finding" onClick={() => view.jumpAmong([...view.logs.bySpan.keys()], 1)}>
          {view.logs.cut
            ? `The first ${formatCount(MOST_LOGS)} logs`
            : `Logs at ${plural(view.logs.bySpan.size, "span")}`}
        </button>
      )}
      {view.logs.error && (
        <p className="finding" data-tone="warning">
          No logs: {view.logs.error.message}
        </p>
      )}
      {view.missingSpan && (
        <p className="finding" data-tone="warning" role="alert">
          This trace has no span {view.missingSpan}. It may still be on its way.
        </p>
      )}
      {truncation && (
        <p className="finding" data-tone="warning">
          {truncation.message}
        </p>
      )}
    </section>
  );
}

function groupByWarning(nodes: SpanNode[]): Map<string, SpanNode[]> {
  const groups = new Map<string, SpanNode[]>();
  for (const node of nodes) {
    if (!node.warning) continue;
    const label = WARNING_LABELS[node.warning.code];
    const group = groups.get(label) ?? [];
    group.push(node);
    groups.set(label, group);
  }
  return groups;
}
