import "./TracePage.css";

import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { ApiError, request } from "../../api/client";
import type { TraceOutline } from "../../api/types";
import { Link } from "../../components/Link";
import { Failure, Notice } from "../../components/Notice";
import { Skeleton } from "../../components/Skeleton";
import { useTitle } from "../../hooks/useTitle";
import { href } from "../../state/location";
import { analyze, type Trace } from "./analysis";
import { Findings } from "./Findings";
import { SpanPanel } from "./SpanPanel";
import { TraceHeader } from "./TraceHeader";
import { TraceToolbar } from "./TraceToolbar";
import { useTraceView } from "./useTraceView";
import { Waterfall } from "./Waterfall";

export function TracePage({ id }: { id: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ["trace", id],
    queryFn: ({ signal }) => request<TraceOutline>(`traces/${id}`, { params: [["detail", "outline"]], signal }),
    // Comparing 100,000 spans with their former selves costs more than drawing them anew.
    structuralSharing: false,
    gcTime: 60_000,
  });
  const trace = useMemo(() => data && analyze(data), [data]);
  useTitle(trace?.root ? `${trace.root.span.service}: ${trace.root.span.name}` : "Trace");

  if (trace) return <LoadedTrace trace={trace} />;
  if (!error)
    return <Skeleton subject="the trace" lines={16} advice="Still loading. This may be a very large trace." />;

  const search = (
    <Link className="button" href={href("/")}>
      Search traces
    </Link>
  );
  if (!(error instanceof ApiError && error.status === 404)) {
    return <Failure subject="the trace" error={error} onRetry={() => void refetch()} actions={search} />;
  }
  const actions = (
    <>
      <button type="button" className="button primary" onClick={() => void refetch()}>
        Look again
      </button>
      {search}
    </>
  );
  return (
    <Notice icon="search" title="No trace has this id" actions={actions}>
      <code>{id}</code> may still be on its way, since SDKs send spans in batches. Otherwise it wasn't sampled, has
      expired, or belongs to another tenant.
    </Notice>
  );
}

function LoadedTrace({ trace }: { trace: Trace }) {
  const view = useTraceView(trace);
  return (
    <>
      <TraceHeader trace={trace} />
      <Findings trace={trace} view={view} />
      <div className="trace-body">
        <div className="trace-main">
          <TraceToolbar trace={trace} view={view} />
          <Waterfall trace={trace} view={view} />
        </div>
        {view.detailsOpen && view.selected && <SpanPanel trace={trace} node={view.selected} view={view} />}
      </div>
    </>
  );
}
