import "./DurationFacet.css";

import type { DurationSummary } from "../../api/types";
import { Section } from "../../components/Section";
import { formatDuration, toDurationFloor } from "../../lib/format";
import type { Filters } from "../../state/search";

const MARKS = ["min", "p50", "p95", "max"] as const;

/** How long the matching spans took, and a range to narrow them to. */
export function DurationFacet({ summary, filters }: { summary: DurationSummary | null; filters: Filters }) {
  return (
    <Section title="Duration">
      <div className="duration-facet">
        {summary &&
          MARKS.map((mark) => {
            const ns = summary[`${mark}_ns`];
            return (
              <button
                key={mark}
                type="button"
                title={`Spans that took ${formatDuration(ns)} or more`}
                onClick={() => filters.setKey("min_duration", toDurationFloor(ns))}
              >
                <span className="muted">{mark}</span> <span className="figure">{formatDuration(ns)}</span>
              </button>
            );
          })}
        <Bound filterKey="min_duration" label="At least" filters={filters} />
        <Bound filterKey="max_duration" label="At most" filters={filters} />
      </div>
    </Section>
  );
}

function Bound({ filterKey, label, filters }: { filterKey: string; label: string; filters: Filters }) {
  const value = filters.valueOf(filterKey) ?? "";
  const commit = (input: HTMLInputElement) => {
    // Take a duration as the pages write it, and a bare number as milliseconds.
    const typed = input.value.replaceAll(" ", "").replace("µ", "u").replace("min", "m");
    const duration = /^[\d.]+$/.test(typed) ? `${typed}ms` : typed;
    if (duration !== value) filters.setKey(filterKey, duration);
  };
  return (
    <input
      // The URL is the truth: when it changes, start again from it.
      key={value}
      type="text"
      className="field"
      aria-label={label}
      placeholder={label}
      title="A duration such as 250ms or 1.5s"
      defaultValue={value}
      onBlur={(event) => commit(event.currentTarget)}
      onKeyDown={(event) => event.key === "Enter" && commit(event.currentTarget)}
    />
  );
}
