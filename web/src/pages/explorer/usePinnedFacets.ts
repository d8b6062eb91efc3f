import { updateParams, useParams } from "../../state/location";
import { recall, remember } from "../../state/storage";
import { createStore, useStore } from "../../state/store";

/** As many as the API takes. */
const MOST_PINNED = 20;

const remembered = createStore<string[]>(recall("facets")?.split("\n").filter(Boolean) ?? []);

export interface PinnedFacets {
  /** Each is `attr.KEY`. */
  keys: string[];
  isFull: boolean;
  set: (keys: string[]) => void;
}

/** The attributes that are shown as facets: those that the link names, and those that this reader has pinned. */
export function usePinnedFacets(): PinnedFacets {
  const linked = useParams().flatMap(([name, value]) => (name === "facet" && value.startsWith("attr.") ? value : []));
  const keys = [...new Set([...useStore(remembered), ...linked])].slice(0, MOST_PINNED);
  const set = (next: string[]) => {
    remember("facets", next.join("\n"));
    remembered.set(next);
    updateParams((params) => [
      ...params.filter(([name]) => name !== "facet"),
      ...next.map((key): [string, string] => ["facet", key]),
    ]);
  };
  return { keys, isFull: keys.length === MOST_PINNED, set };
}
