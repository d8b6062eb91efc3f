// The service map, worked out the obvious way from spans as otlp.js takes them.

const HOUR = 3_600_000;

function edgesOf(span, spans) {
  const causes = ({ trace, id }) =>
    spans.filter(
      (other) =>
        other.trace === trace &&
        other.id === id &&
        other.service !== span.service &&
        Math.abs(other.start - span.start) <= HOUR,
    );
  const isConsumer = span.kind === "consumer";
  const parents = causes({ trace: span.trace, id: span.parent });
  const sources = parents.length === 0 && isConsumer ? span.links.flatMap(causes) : parents;
  const edges = [
    ...new Set(sources.map(({ service }) => `${service} ${span.service} ${isConsumer ? "message" : "call"}`)),
  ];
  const {
    "db.system.name": name,
    "db.system": system = name,
    "db.namespace": space,
    "server.address": place = space,
  } = span.attributes;
  if (span.kind === "client" && system) edges.push(`${span.service} ${place ? `${system}/${place}` : system} database`);
  return edges;
}

/** One line for each edge. */
export function plainMap(spans, from, to, env, isError = (span) => span.status === "error") {
  const counted = spans.filter(
    ({ start, resource }) =>
      start >= from && start < to && [undefined, resource["deployment.environment.name"]].includes(env),
  );
  const groups = new Map();
  for (const span of counted)
    for (const edge of edgesOf(span, spans)) groups.set(edge, [...(groups.get(edge) ?? []), span]);
  return [...groups]
    .map(([edge, all]) => {
      const p95 = all.map((span) => span.duration).sort((a, b) => a - b)[Math.ceil(0.95 * all.length - 1e-9) - 1];
      return `${edge} ${all.length} ${all.filter(isError).length} ${p95}`;
    })
    .sort();
}

/** The same lines from a reply's edges. */
export const edgeLines = (edges) =>
  edges.map((edge) => `${edge.from} ${edge.to} ${edge.kind} ${edge.count} ${edge.errors} ${edge.p95_ns / 1e6}`).sort();
