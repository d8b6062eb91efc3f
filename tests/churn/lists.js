// Questions that list spans or traces, or open one. They have the form of those in figures.js.

import { plainMap } from "../api/native/plain_map.js";
import { groupBy, SERVICES } from "../api/tempo/model.js";
import { anyFilter, anyWindow, isError, iso, lengthOf, startOf } from "./filters.js";

const nameOf = (span) => `${span.trace_id ?? span.trace} ${span.span_id ?? span.id}`;
const idsOf = (spans) => spans.map((span) => span.span_id ?? span.spanID ?? span.id).sort();
const tracesOf = (spans) => [...new Set(spans.map((span) => span.all))];

/** Descending by `rank`, and then by `name`. */
const topOf = (items, limit, rank, name) =>
  items.sort((a, b) => rank(b) - rank(a) || name(b).localeCompare(name(a))).slice(0, limit);
const newest = (traces, limit) => topOf(traces, limit, startOf, ([{ trace }]) => trace);

export function traces({ model, spans }) {
  const { query, matching } = anyFilter(model, spans);
  const [sort, limit] = [model.pick(["start", "start", "duration", "span_duration"]), model.pick([3, 20, 300])];
  return {
    path: "traces",
    query: { ...query, sort, limit },
    pages: 2,
    read: (...pages) =>
      pages
        .flatMap((page) => page.traces)
        .map((row) => [
          row.trace_id,
          Date.parse(row.start),
          row.duration_ns / 1e6,
          row.span_count,
          row.error_count,
          row.service_count,
        ]),
    expected: (stored) => {
      const matches = groupBy(matching(stored), (span) => span.all);
      const longest = (all) => Math.max(...matches.get(all).map((span) => span.duration));
      const rank = { start: startOf, duration: lengthOf, span_duration: longest }[sort];
      return topOf([...matches.keys()], 2 * limit, rank, ([{ trace }]) => trace).map((all) => [
        ...[all[0].trace, startOf(all), lengthOf(all), all.length],
        ...[all.filter(isError).length, groupBy(all, (span) => span.service).size],
      ]);
    },
  };
}

export function spanList({ model, spans }) {
  const { query, matching } = anyFilter(model, spans);
  const [sort, limit] = [model.pick(["start", "duration", "span_duration"]), model.pick([2, 50])];
  return {
    path: "spans",
    query: { ...query, sort, limit },
    pages: 2,
    read: (...pages) => pages.flatMap((page) => page.spans).map(nameOf),
    expected: (stored) =>
      topOf(matching(stored), 2 * limit, (span) => (sort === "start" ? span.start : span.duration), nameOf).map(nameOf),
  };
}

const namesIn = (otlpLines) =>
  (otlpLines.match(/.+/g) ?? [])
    .flatMap((line) => JSON.parse(line).resourceSpans.flatMap((each) => each.scopeSpans[0].spans))
    .map((span) => `${span.traceId} ${span.spanId}`)
    .sort();

export function exported({ model, spans }) {
  const { query, matching } = anyFilter(model, spans);
  const unit = model.pick(["spans", "traces"]);
  return {
    path: "export",
    query: { ...query, unit },
    read: namesIn,
    expected: (stored) => (unit === "spans" ? matching(stored) : tracesOf(matching(stored)).flat()).map(nameOf).sort(),
  };
}

/** A question about one trace, which may be pinned or gone. A 404 reads as undefined. */
const ofOneTrace =
  (describe) =>
  ({ model, spans, tenant }) => {
    const example = model.pick(spans);
    const { expected, ...rest } = describe(example, model);
    return { ...rest, mayBeGone: true, expected: () => expected(tenant.spansOf(example.trace)) };
  };

export const oneTrace = ofOneTrace(({ trace }) => ({
  path: `traces/${trace}`,
  read: (reply) =>
    Object.fromEntries(
      (reply?.spans ?? []).map((span) => [
        span.span_id,
        [span.name, span.attributes, span.resource, span.links.length],
      ]),
    ),
  expected: (all) =>
    Object.fromEntries(
      all.map((span) => [
        span.id,
        [span.name, span.attributes, { ...span.resource, "service.name": span.service }, span.links.length],
      ]),
    ),
}));

export const exportedTrace = ofOneTrace(({ trace }) => ({
  path: "export",
  query: { trace_id: trace },
  read: namesIn,
  expected: (all) => all.map(nameOf).sort(),
}));

export const oneSpan = ofOneTrace(({ trace, id }) => ({
  path: `traces/${trace}/spans/${id}`,
  read: (reply) =>
    (reply?.spans ?? []).map((span) => [span.status_message, span.events.map((event) => event.attributes)]),
  expected: (all) =>
    all.filter((span) => span.id === id).map((span) => [span.message, span.events.map((event) => event.attributes)]),
}));

export const find = ofOneTrace(({ trace }, model) => {
  const q = model.pick(["cart", "edge"]);
  return {
    path: `traces/${trace}/find`,
    query: { q },
    read: (reply) => (reply?.span_ids ?? []).sort(),
    expected: (all) => idsOf(all.filter((span) => span.service === q)),
  };
});

export const logs = ofOneTrace(({ trace }) => ({
  path: `traces/${trace}/logs`,
  read: (reply) => idsOf(reply.logs),
  expected: (all) => idsOf(all.filter((span) => span.hasLog)),
}));

export const jaegerTrace = ofOneTrace(({ trace }) => ({
  path: `/jaeger/api/traces/${trace}`,
  read: (reply) => idsOf(reply?.data[0].spans ?? []),
  expected: idsOf,
}));

export const tempoTrace = ofOneTrace(({ trace }) => ({
  path: `/tempo/api/v2/traces/${trace}`,
  read: (reply) =>
    (reply?.trace.resourceSpans ?? [])
      .flatMap((each) => each.scopeSpans[0].spans)
      .map((span) => Buffer.from(span.spanId, "base64").toString("hex"))
      .sort(),
  expected: idsOf,
}));

export function errorEvents({ model, spans }) {
  const { from, to, has } = anyWindow(model, spans);
  const fingerprintOf = (span) => span.attributes["error.fingerprint"];
  const fingerprint = fingerprintOf(model.pick(spans));
  const isEvent = (span) => span.status === "error" && has(span) && fingerprintOf(span) === fingerprint;
  return {
    path: `errors/${fingerprint}/events`,
    query: { from: iso(from), to: iso(to), echo: true, limit: 1000 },
    mayBeGone: true,
    read: (reply) => (reply?.events ?? []).map(nameOf).sort(),
    expected: (stored) => stored.flat().filter(isEvent).map(nameOf).sort(),
  };
}

export function tempoSearch({ model, spans }) {
  const [[q, select], { from, to, has }, limit] = [model.search(), anyWindow(model, spans), model.pick([3, 20])];
  return {
    path: "/tempo/api/search",
    query: { q, start: iso(from), end: iso(to - 1), limit, spss: 100 },
    read: (reply) =>
      reply.traces.map(({ traceID, spanSets }) => [traceID, idsOf(spanSets.flatMap((set) => set.spans))]),
    expected: (stored) =>
      newest(
        stored.filter((all) => select(all).flat().some(has)),
        limit,
      ).map((all) => [all[0].trace, idsOf(select(all).flat())]),
  };
}

export function tempoValues({ model, spans }) {
  const [{ from, to, has }, service] = [anyWindow(model, spans), model.pick(SERVICES)];
  return {
    path: "/tempo/api/v2/search/tag/name/values",
    query: { q: `{ resource.service.name = "${service}" }`, start: iso(from), end: iso(to) },
    read: ({ tagValues }) => tagValues.map(({ value }) => value).sort(),
    expected: (stored) =>
      [
        ...groupBy(
          stored.flat().filter((span) => has(span) && span.service === service),
          (span) => span.name,
        ).keys(),
      ].sort(),
  };
}

export function jaegerSearch({ model, spans }) {
  const [{ from, to, has }, { service, name }] = [anyWindow(model, spans), model.pick(spans)];
  const passes = (span) => has(span) && span.service === service && span.name === name && span.duration >= 40;
  return {
    path: "/jaeger/api/traces",
    query: { service, operation: name, minDuration: "40ms", start: from * 1000, end: to * 1000 - 1, limit: 5 },
    read: ({ data }) => data.map((trace) => [trace.traceID, idsOf(trace.spans)]),
    expected: (stored) => newest(tracesOf(stored.flat().filter(passes)), 5).map((all) => [all[0].trace, idsOf(all)]),
  };
}

export function jaegerOperations({ model }) {
  const service = model.pick(SERVICES);
  return {
    path: `/jaeger/api/services/${service}/operations`,
    read: ({ data }) => data,
    expected: (stored) =>
      [
        ...groupBy(
          stored.flat().filter((span) => span.service === service),
          (span) => span.name,
        ).keys(),
      ].sort(),
  };
}

export function jaegerDependencies({ model, spans }) {
  const { from, to } = anyWindow(model, spans);
  return {
    path: "/jaeger/api/dependencies",
    query: { endTs: to - 1, lookback: to - 1 - from },
    read: ({ data }) =>
      Object.fromEntries(data.map(({ parent, child, callCount }) => [`${parent} ${child}`, callCount])),
    expected: (stored) => {
      const counts = {};
      for (const [parent, child, kind, count] of plainMap(stored.flat(), from, to).map((line) => line.split(" ")))
        if (kind !== "database") counts[`${parent} ${child}`] = (counts[`${parent} ${child}`] ?? 0) + Number(count);
      return counts;
    },
  };
}
