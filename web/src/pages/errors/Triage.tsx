import { useState } from "react";
import { useMay } from "../../api/caller";
import { Icon } from "../../components/Icon";
import { MergeDialog } from "./MergeDialog";
import type { Group, State } from "./types";
import { useGroupChange } from "./useGroupChange";

export function StateBadge({ state }: { state: State }) {
  return <span className={state === "regressed" ? "badge error" : "badge"}>{state}</span>;
}

/** The buttons that change a group's state. */
export function Triage({ group }: { group: Group }) {
  const change = useGroupChange();
  const [merging, setMerging] = useState(false);
  const setting = (state: State) => ({
    disabled: change.isPending,
    onClick: () => change.mutate({ method: "PATCH", route: group.fingerprint, body: { state } }),
  });
  if (!useMay("member")) return null;
  return (
    <div className="triage">
      {change.error && (
        <span className="failed" role="alert">
          {change.error.message}
        </span>
      )}
      {group.state === "resolved" || group.state === "ignored" ? (
        <button type="button" className="button" {...setting("open")}>
          Reopen
        </button>
      ) : (
        <>
          <button
            type="button"
            className="button primary"
            title="It regresses if a new version has it"
            {...setting("resolved")}
          >
            <Icon name="check" />
            Resolve
          </button>
          <button type="button" className="button" title="It stays out of the unresolved list" {...setting("ignored")}>
            Ignore
          </button>
        </>
      )}
      <button type="button" className="button" title="Make it part of another group" onClick={() => setMerging(true)}>
        Merge…
      </button>
      {merging && <MergeDialog group={group} onClose={() => setMerging(false)} />}
    </div>
  );
}
