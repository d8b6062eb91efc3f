/** A query string as ordered pairs. A name may repeat. */
export type Params = readonly (readonly [name: string, value: string])[];

/** New values by name; null removes the parameter. */
export type ParamChanges = Record<string, string | null>;

/** With its `?`, or empty. Unlike URLSearchParams it leaves `service!=a` and times readable, for links that are shared. */
export function formatQuery(params: Params): string {
  const query = params.map(([name, value]) => `${encode(name)}=${encode(value)}`).join("&");
  return query && `?${query}`;
}

export function changeParams(params: Params, changes: ParamChanges): Params {
  const kept = params.filter(([name]) => !Object.hasOwn(changes, name));
  const added = Object.entries(changes).filter((entry): entry is [string, string] => entry[1] !== null);
  return [...kept, ...added];
}

function encode(text: string): string {
  return encodeURIComponent(text).replace(/%(?:3A|2F|2C)/g, decodeURIComponent);
}
