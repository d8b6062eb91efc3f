import { useMutation } from "@tanstack/react-query";
import { refresh } from "../../api/cache";
import { request } from "../../api/client";
import { Icon } from "../../components/Icon";
import type { Group, State } from "./types";

export function StateBadge({ state }: { state: State }) {
  return <span className={state === "regressed" ? "badge error" : "badge"}>{state}</span>;
}

/** The buttons that change a group's state. */
export function Triage({ group }: { group: Group }) {
  const change = useMutation({
    mutationFn: (state: State) =>
      request(`errors/${group.fingerprint}`, { method: "PATCH", body: JSON.stringify({ state }) }),
    onSuccess: refresh,
  });
  const setting = (state: State) => ({ disabled: change.isPending, onClick: () => change.mutate(state) });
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
    </div>
  );
}
