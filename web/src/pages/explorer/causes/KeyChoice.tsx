import { Icon } from "../../../components/Icon";
import { SPAN_FILTERS } from "../../../lib/spanFilters";
import type { TimeWindow } from "../../../lib/timeWindow";
import { updateParams, useParams } from "../../../state/location";
import { KeyField } from "../../../components/KeyField";

const MOST_KEYS = 3;
const FACET_KEYS = ["service", "name", "version", "env", "namespace", "method", "http_status", "kind", "error"];

/** What the URL breaks the spans down by. */
export function useKeys(): string[] {
  const keys = useParams().flatMap(([name, key]) => (name === "by" ? key : []));
  return keys.length > 0 ? keys : ["service"];
}

export function KeyChoice({ window }: { window: TimeWindow }) {
  const keys = useKeys();
  const set = (next: string[]) =>
    updateParams((params) => [...params.filter(([name]) => name !== "by"), ...next.map((key) => ["by", key] as const)]);
  const add = (key: string) =>
    set([...new Set([...keys, Object.hasOwn(SPAN_FILTERS.keys, key) ? key : `attr.${key}`])]);
  return (
    <>
      {keys.map((key) => (
        <button
          key={key}
          type="button"
          className="button small"
          aria-label={`Don't break down by ${key}`}
          disabled={keys.length === 1}
          onClick={() => set(keys.filter((other) => other !== key))}
        >
          {key} <Icon name="close" size={11} />
        </button>
      ))}
      {keys.length < MOST_KEYS && (
        <KeyField label="Key to break down by" action="Add" offered={FACET_KEYS} window={window} onChoose={add} />
      )}
    </>
  );
}
