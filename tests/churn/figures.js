// Questions about many spans at once. Each takes `{model, tenant, spans}`, and gives a route's `path` and `query`, what
// to `read` of the reply, and what the tenant's traces make the `expected` answer.

import { edgeLines, plainMap } from "../api/native/plain_map.js";
import { groupBy, sum } from "../api/tempo/model.js";
import { anyFilter, anyTerm, anyWindow, FACET_KEYS, GROUPING_KEYS, isEntry, isError, iso, textAt } from "./filters.js";
import { DAY, HOUR } from "./tenant.js";

const entriesOf = (groups, read) => Object.fromEntries([...groups].map(([key, spans]) => [key, read(spans)]));
const countsOf = (values) => Object.fromEntries(values.map(({ value, count }) => [value, count]));
const withText = (spans, key) =>
  groupBy(
    spans.filter((span) => textAt(span, key)),
    (span) => textAt(span, key),
  );
const countBy = (spans, key) => entriesOf(withText(spans, key), (own) => own.length);

/** The model's durations lie so far apart that a percentile within 2% names one of them. */
const nearest = (nanos) => [1, 2, 40, 300, 2000].find((millis) => Math.abs(nanos / 1e6 / millis - 1) <= 0.02) ?? nanos;
const percentilesIn = (row) => [row.p50_ns, row.p95_ns, row.p99_ns].map(nearest);
const figuresIn = (row) => [row.count, row.errors, ...percentilesIn(row)];

function percentilesOf(spans) {
  const sorted = spans.map((span) => span.duration).sort((a, b) => a - b);
  return [50, 95, 99].map((percent) => sorted[Math.ceil((percent * sorted.length) / 100) - 1]);
}
const figuresOf = (spans) => [spans.length, spans.filter(isError).length, ...percentilesOf(spans)];

export function facets({ model, spans }) {
  const { query, matching } = anyFilter(model, spans);
  const facet = model.pick(GROUPING_KEYS.filter((key) => !FACET_KEYS.includes(key)));
  const byKey = (read) => Object.fromEntries([...FACET_KEYS, facet].map((key) => [key, read(key)]));
  return {
    path: "facets",
    query: { ...query, facet, facet_limit: 1000 },
    read: (reply) => [
      reply.total,
      reply.total && percentilesIn(reply.duration),
      byKey((key) => countsOf(reply.facets[key])),
    ],
    expected: (traces) => {
      const all = matching(traces);
      return [all.length, all.length && percentilesOf(all), byKey((key) => countBy(matching(traces, key), key))];
    },
  };
}

export function timeseries({ model, spans }) {
  const { query, matching } = anyFilter(model, spans);
  const [step, key] = [model.pick([420_000, HOUR, 6 * HOUR, DAY]), model.pick([...FACET_KEYS, "attr.pod", "attr.n"])];
  const pointsIn = (points) =>
    Object.fromEntries(points.filter(({ count }) => count).map((point) => [Date.parse(point.time), figuresIn(point)]));
  const pointsOf = (own) =>
    entriesOf(
      groupBy(own, ({ start }) => start - (start % step)),
      figuresOf,
    );
  return {
    path: "timeseries",
    query: { ...query, step: `${step}ms`, group_by: key },
    read: ({ points, series }) => [
      pointsIn(points),
      Object.fromEntries(series.map((one) => [one.value, pointsIn(one.points)])),
    ],
    expected: (traces) => [pointsOf(matching(traces)), entriesOf(withText(matching(traces), key), pointsOf)],
  };
}

export function breakdown({ model, spans }) {
  const { query, matching } = anyFilter(model, spans);
  const by = [...new Set(Array.from({ length: model.pick([1, 2, 3]) }, () => model.pick(GROUPING_KEYS)))];
  const rowOf = (span) => JSON.stringify(by.map((key) => textAt(span, key)));
  return {
    path: "breakdown",
    query: { ...query, by, limit: 10_000 },
    read: ({ rows }) =>
      Object.fromEntries(rows.map((row) => [JSON.stringify(row.values), [...figuresIn(row), row.total_ns / 1e6]])),
    expected: (traces) =>
      entriesOf(groupBy(matching(traces), rowOf), (own) => [...figuresOf(own), sum(own.map((span) => span.duration))]),
  };
}

export function services({ model, spans }) {
  const { query, matching } = anyFilter(model, spans);
  return {
    path: "services",
    query,
    read: (reply) => Object.fromEntries(reply.services.map((row) => [row.service, figuresIn(row)])),
    expected: (traces) => entriesOf(withText(matching(traces).filter(isEntry), "service"), figuresOf),
  };
}

export function compare({ model, spans }) {
  const { query, matching } = anyFilter(model, spans);
  const focus = anyTerm(model, model.pick(spans));
  const sidesOf = (own) => [own.filter(focus.holds).length, own.filter((span) => !focus.holds(span)).length];
  const keys = ["service", "name", "kind", "attr.n", "attr.pod", "attr.batch"].filter((key) => key !== focus.key);
  const byKey = (read) => Object.fromEntries(keys.map((key) => [key, Object.fromEntries(read(key))]));
  return {
    path: "compare",
    query: { ...query, focus: focus.key + focus.op + focus.value, limit: 1000 },
    read: ({ focus_count, rest_count, differences }) => [
      [focus_count, rest_count],
      byKey((key) =>
        differences.filter((row) => row.key === key).map((row) => [row.value, [row.focus_count, row.rest_count]]),
      ),
    ],
    expected: (traces) => {
      const all = matching(traces);
      const compared = all.some(focus.holds) ? all : [];
      return [sidesOf(all), byKey((key) => Object.entries(entriesOf(withText(compared, key), sidesOf)))];
    },
  };
}

export function serviceMap({ model, spans }) {
  const [{ from, to }, env] = [anyWindow(model, spans), model.pick([undefined, undefined, "live"])];
  return {
    path: "service-map",
    query: { from: iso(from), to: iso(to), ...(env && { env }) },
    read: ({ edges }) => edgeLines(edges),
    expected: (traces) => plainMap(traces.flat(), from, to, env, isError),
  };
}

export function metric({ model, spans }) {
  const { query, matching } = anyFilter(model, spans, { isWide: false });
  const [search, select] = model.search(model.pick([0, 0, 1]));
  const step = model.pick([420_000, HOUR, DAY]);
  const selected = (traces) => matching(traces).filter((span) => select(span.all).flat().includes(span));
  return {
    path: "traceql/metrics",
    query: { ...query, traceql: `${search} | count_over_time() by (name)`, step: `${step}ms` },
    read: ({ times, series }) =>
      Object.fromEntries(
        series.flatMap(({ labels, values }) =>
          values.flatMap((count, i) =>
            count ? [[`${labels.name} ${Math.floor(Date.parse(times[i]) / step)}`, count]] : [],
          ),
        ),
      ),
    expected: (traces) =>
      entriesOf(
        groupBy(selected(traces), ({ name, start }) => `${name} ${Math.floor(start / step)}`),
        (own) => own.length,
      ),
  };
}

export function suggest({ model, spans }) {
  const [{ from, to, has }, key] = [
    anyWindow(model, spans),
    model.pick(["service", "name", "env", "attr.a", "attr.pod"]),
  ];
  const prefix = model.pick(["", "a", "E"]);
  const offers = (span) => has(span) && textAt(span, key)?.toLowerCase().includes(prefix.toLowerCase());
  return {
    path: "suggest",
    query: { from: iso(from), to: iso(to), key, prefix, limit: 100 },
    read: ({ suggestions }) => countsOf(suggestions),
    expected: (traces) => countBy(traces.flat().filter(offers), key),
  };
}

export function extent() {
  return {
    path: "extent",
    read: ({ first, last }) => [first, last].map(Date.parse),
    expected: (traces) => [Math.min, Math.max].map((end) => end(...traces.flat().map((span) => span.start))),
  };
}

export function errorGroups({ model, spans }) {
  const { from, to, has } = anyWindow(model, spans);
  const [key, example] = [model.pick(["service", "env", "version", "attr.pod", "trace_id"]), model.pick(spans)];
  const value = model.pick([undefined, textAt(example, key)]);
  const counts = (span) => span.status === "error" && has(span) && [undefined, textAt(span, key)].includes(value);
  const endsOf = (own) => [Math.min, Math.max].map((end) => end(...own.map((span) => span.start)));
  const [sort, rollups] = [model.pick(["last_seen", "first_seen", "count", "users"]), model.pick(["on", "on", "off"])];
  return {
    path: "errors",
    query: { from: iso(from), to: iso(to), echo: true, sort, rollups, ...(value && { [key]: value }) },
    read: ({ groups }) =>
      Object.fromEntries(
        groups.map((group) => [
          group.fingerprint,
          [group.count, ...[group.first_seen, group.last_seen].map(Date.parse)],
        ]),
      ),
    expected: (traces) =>
      entriesOf(withText(traces.flat().filter(counts), "attr.error.fingerprint"), (own) => [
        own.length,
        ...endsOf(own),
      ]),
  };
}

export function usage({ model, spans }) {
  const from = anyWindow(model, spans).from;
  const day = from - (from % DAY);
  return {
    path: "usage",
    query: { from: iso(day), to: iso(day + DAY) },
    read: (reply) =>
      Object.fromEntries(
        reply.services.filter((row) => row.spans).map((row) => [row.service, [row.spans, row.errors]]),
      ),
    expected: (traces) =>
      entriesOf(
        withText(
          traces.flat().filter(({ start }) => start >= day && start < day + DAY),
          "service",
        ),
        (own) => [own.length, own.filter((span) => span.status === "error").length],
      ),
  };
}
