import "./TraceHeader.css";

import { refresh } from "../../api/cache";
import { CopyButton } from "../../components/CopyButton";
import { Icon } from "../../components/Icon";
import { IconButton } from "../../components/IconButton";
import { Link } from "../../components/Link";
import { QueryMeta } from "../../components/QueryMeta";
import { Unconverted } from "../../components/Unconverted";
import { ServiceName } from "../../components/ServiceName";
import { SpanExport } from "../../components/SpanExport";
import { Timestamp } from "../../components/Timestamp";
import { formatDuration, plural } from "../../lib/format";
import { lastHref } from "../../state/location";
import { PinButton } from "./PinButton";
import type { Trace } from "./analysis";

export function TraceHeader({ trace }: { trace: Trace }) {
  const { outline, root, nodes, failed } = trace;
  const earliest = nodes.find((node) => node.start === 0);
  return (
    <div className="trace-header">
      <Link className="button square" href={lastHref("/")} aria-label="Back to the search" title="Back to the search">
        <Icon name="left" />
      </Link>
      <div className="trace-header-title">
        <h1 className="truncate">{root?.span.name || "(no name)"}</h1>
        <p>
          {root && <ServiceName service={root.span.service} />}
          <strong className="figure">{formatDuration(trace.duration)}</strong>
          {earliest && <Timestamp time={earliest.span.start} />}
          <span>{plural(nodes.length, "span")}</span>
          <span>{plural(trace.serviceCount, "service")}</span>
          {failed.length > 0 && <span className="failed">{plural(failed.length, "error")}</span>}
        </p>
      </div>
      <div className="trace-header-id">
        <p>
          <code className="truncate">{outline.trace_id}</code>
          <CopyButton text={outline.trace_id} label="Copy the trace id" />
          <IconButton
            className="quiet small"
            icon="refresh"
            label="Look for late spans"
            onClick={() => void refresh()}
          />
          <PinButton traceId={outline.trace_id} />
          <SpanExport name={`trace ${outline.trace_id}`} params={[["trace_id", outline.trace_id]]} />
        </p>
        <QueryMeta meta={outline.meta} />
        <Unconverted meta={outline.meta} />
      </div>
    </div>
  );
}
