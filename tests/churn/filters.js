// Random windows and filters of every kind in docs/traces.md, each with its meaning.

import { groupBy, NAMES, SERVICES } from "../api/tempo/model.js";
import { DAY, FIRST, HOUR, LAST } from "./tenant.js";

const textOf = (value) => (value === undefined || typeof value === "string" ? value : JSON.stringify(value));
const statusOf = (span) => span.attributes["http.response.status_code"];
export const isError = (span) => span.status === "error" || (span.status === "unset" && statusOf(span) >= 500);
export const isEntry = (span) => span.parent === undefined || span.kind === "server" || span.kind === "consumer";

export const startOf = (spans) => Math.min(...spans.map((span) => span.start));
export const lengthOf = (spans) => Math.max(...spans.map((span) => span.start + span.duration)) - startOf(spans);

const FACETS = {
  service: (span) => span.service,
  name: (span) => span.name,
  method: (span) => span.attributes["http.request.method"],
  http_status: statusOf,
  env: (span) => span.resource["deployment.environment.name"],
  namespace: (span) => span.resource["service.namespace"],
  version: (span) => span.resource["service.version"],
  kind: (span) => span.kind,
  error: isError,
};
const FIELDS = {
  ...FACETS,
  status: (span) => span.status,
  root: (span) => span.parent === undefined,
  entry: isEntry,
  pid: (span) => span.resource["process.pid"],
  tid: (span) => span.attributes["thread.id"],
  trace_id: (span) => span.trace,
};
export const FACET_KEYS = Object.keys(FACETS);
const ATTRIBUTE_KEYS = ["a", "b", "n", "pod", "user.id", "db.system.name", "unknown"].map((key) => `attr.${key}`);
export const GROUPING_KEYS = [...FACET_KEYS, ...ATTRIBUTE_KEYS];

function valueOf(span, key) {
  const attribute = key.slice("attr.".length);
  return FIELDS[key] ? FIELDS[key](span) : (span.attributes[attribute] ?? span.resource[attribute]);
}

/** Undefined where the span lacks the key. */
export const textAt = (span, key) => textOf(valueOf(span, key));

const ORDERS = { ">": (a, b) => a > b, ">=": (a, b) => a >= b, "<": (a, b) => a < b, "<=": (a, b) => a <= b };

/** `{key, op, value, holds: (span) => boolean}`, whose value is often that of `example`. */
export function anyTerm(model, example) {
  const term = (key, op, value, holds) => ({ key, op, value: String(value), holds });
  const [order, millis] = [model.pick(Object.keys(ORDERS)), model.pick([2, 40, 100, 2000])];
  const equality = (keys) => () => {
    const key = model.pick(keys);
    const value = textOf(model.pick([valueOf(example, key), valueOf(example, key)].flat())) ?? "7";
    const has = (span) => [valueOf(span, key)].flat().map(textOf).includes(value);
    return model.random() < 0.7 ? term(key, "=", value, has) : term(key, "!=", value, (span) => !has(span));
  };
  return model.pick([
    equality(Object.keys(FIELDS)),
    equality(FACET_KEYS),
    equality(ATTRIBUTE_KEYS),
    () => {
      const [key, part] = [
        model.pick(["service", "name", "env", "kind", ...ATTRIBUTE_KEYS]),
        model.pick(["A", "e", "1"]),
      ];
      return term(key, "~=", part, (span) => textAt(span, key)?.toLowerCase().includes(part.toLowerCase()));
    },
    () => {
      const [key, bound] = [model.pick(["http_status", "attr.a", "attr.n"]), model.pick([0, 2, 404])];
      return term(key, order, bound, (span) => ORDERS[order](parseFloat(textAt(span, key)), bound));
    },
    () =>
      model.pick([
        term("duration", order, `${millis}ms`, (span) => ORDERS[order](span.duration, millis)),
        term("min_duration", "=", `${millis}ms`, (span) => span.duration >= millis),
        term("max_duration", "=", `${millis}ms`, (span) => span.duration <= millis),
      ]),
  ])();
}

/** Words, a floor on the trace, or TraceQL. */
function anyWideTerm(model) {
  const words = [model.pick([...SERVICES, "ALL", "ab"]), model.pick(["", ...NAMES])].join(" ").trim();
  const shows = (span, word) => `${span.service} ${span.name} ${span.message}`.toLowerCase().includes(word);
  const [traceql, select] = model.search(model.pick([0, 1, 2]));
  const selects = (span) => select(span.all).flat().includes(span);
  const [key, value, holds] = model.pick([
    ["q", words, (span) => words.split(" ").every((word) => shows(span, word.toLowerCase()))],
    ["min_trace_duration", "3s", (span) => lengthOf(span.all) >= 3000],
    ["traceql", traceql, selects],
    ["traceql", traceql, selects],
  ]);
  return { key, op: "=", value, holds };
}

export const iso = (time) => new Date(time).toISOString();

/** Its ends fall on a rollup's edge, on a span's start, or anywhere. */
export function anyWindow(model, spans) {
  const anyEnd = () => {
    const time = FIRST - HOUR + model.random() * (LAST - FIRST);
    return model.pick([model.pick(spans).start, ...[1, 300_000, HOUR, DAY].map((step) => time - (time % step))]);
  };
  const [from, to] = model.random() < 0.2 ? [FIRST - DAY, LAST + DAY] : [anyEnd(), anyEnd()].sort((a, b) => a - b);
  // Tempo's and Zipkin's APIs are given the last millisecond, which must come after the first.
  return to - from < 2 ? anyWindow(model, spans) : { from, to, has: ({ start }) => start >= from && start < to };
}

/** `query` asks for it, and `matching(traces)` gives its spans, perhaps as if the terms on one key weren't there. */
export function anyFilter(model, spans, { isWide = model.random() < 0.25 } = {}) {
  const window = anyWindow(model, spans);
  const example = model.pick(spans);
  const terms = Array.from({ length: model.pick([0, 1, 1, 2, 3]) }, () => anyTerm(model, example));
  if (isWide) terms.push(anyWideTerm(model));

  const query = { from: iso(window.from), to: iso(window.to), rollups: model.pick(["on", "on", "on", "off"]) };
  for (const { key, op, value } of terms) {
    const [name, text] = op.endsWith("=") ? [key + op.slice(0, -1), value] : [key + op + value, ""];
    query[name] = [...(query[name] ?? []), text];
  }
  const alternatives = [...groupBy(terms, (term) => (term.op === "=" ? term.key : term)).values()];
  const passes = (span, ignored) =>
    window.has(span) && alternatives.every((any) => any.some(({ key, holds }) => key === ignored || holds(span)));
  return { window, query, matching: (traces, ignored) => traces.flat().filter((span) => passes(span, ignored)) };
}
