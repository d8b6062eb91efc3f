import type { Reply } from "../../../api/types";
import type { Filter } from "../../../lib/filters";
import type { TimeWindow } from "../../../lib/timeWindow";
import { explorerHref } from "../../../state/links";

export type Edge = Reply<"service-map">["edges"][number];

/** The traces of an edge. */
export function edgeHref(edge: Edge, others: Filter[], window: TimeWindow): string {
  return explorerHref([{ key: "traceql", operator: "=", value: queryFor(edge) }, ...others], window);
}

function queryFor({ from, to, kind }: Edge): string {
  const is = (field: string, text: string) => `${field} = ${JSON.stringify(text)}`;
  const [caller, callee] = [is("resource.service.name", from), is("resource.service.name", to)];
  if (kind === "call") return `{ ${caller} } > { ${callee} && kind != consumer }`;
  if (kind === "message") {
    const consumer = `${callee} && kind = consumer`;
    // A query can't follow a link to its service, so the second part has those of every producer.
    return `({ ${caller} } > { ${consumer} }) || { ${consumer} && link:traceID != "" }`;
  }
  const [, system = "", place] = /^([^/]*)(?:\/(.*))?$/s.exec(to) ?? [];
  const either = (one: string, other: string, text: string) =>
    `(${is(`span.${one}`, text)} || ${is(`span.${other}`, text)})`;
  const conditions = [caller, "kind = client", either("db.system.name", "db.system", system)];
  if (place) conditions.push(either("db.namespace", "server.address", place));
  return `{ ${conditions.join(" && ")} }`;
}
