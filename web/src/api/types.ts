// Names for the API's replies. Their fields come from docs/openapi.yaml, through `npm run typecheck`.

import type { components, paths } from "./schema";

export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

type Body<Operation> = Operation extends { responses: { 200: { content: { "application/json": infer Json } } } }
  ? Json
  : never;
type Route = keyof paths extends infer Path ? (Path extends `/api/v1/${infer Name}` ? Name : never) : never;

export type Reply<Name extends Route, Method extends "get" | "post" = "get"> = Body<paths[`/api/v1/${Name}`][Method]>;

/** An integer that a double can't hold is a bigint. */
export type AttributeValue = string | number | bigint | boolean | null | AttributeValue[] | Attributes;
export interface Attributes {
  [key: string]: AttributeValue;
}

export type Meta = Schema<"Meta">;
/** A query over a window also says what `now-1h` and its like came to. */
export type WindowMeta = Meta & Required<Pick<Meta, "from" | "to">>;
export type OverWindow<Answer> = Answer & { meta: WindowMeta };

export type ValueCount = Schema<"ValueCounts">[number];
export type TraceSummary = Schema<"ListedTrace">;
export type SpanBasics = Schema<"Span">;
export type Status = SpanBasics["status"];
export type ListedSpan = Schema<"ListedSpan">;
export type FullSpan = Required<SpanBasics>;
export type SpanEvent = FullSpan["events"][number];
export type SpanLink = FullSpan["links"][number];
export type TraceOutline = Schema<"Trace">;
export type OutlineSpan = TraceOutline["spans"][number];
export type TraceWarning = TraceOutline["warnings"][number];
export type Facets = OverWindow<Reply<"facets">>;
export type DurationSummary = NonNullable<Facets["duration"]>;
export type Timeseries = OverWindow<Reply<"timeseries">>;
export type Extent = Reply<"extent">;
export type Deployment = Reply<"activity/deployments">["deployments"][number];
export type ImportResult = Schema<"Import">;
export type MetricReply = OverWindow<Reply<"traceql/metrics">>;
export type QueryCheck = Reply<"traceql/check">;
export type TempoTags = Body<paths["/tempo/api/v2/search/tags"]["get"]>;
export type TempoTagValues = Schema<"TempoTagValues">;
