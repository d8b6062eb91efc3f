import "./MergeDialog.css";

import { useState } from "react";
import { useReply } from "../../api/queries";
import type { Reply } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { useDebounced } from "../../hooks/useDebounced";
import { plural } from "../../lib/format";
import { titleOf } from "./search";
import type { Group } from "./types";
import { useGroupChange } from "./useGroupChange";

/** Offers the service's other groups, or those that some words find. */
export function MergeDialog({ group, onClose }: { group: Group; onClose: () => void }) {
  const [text, setText] = useState("");
  const words = useDebounced(text.trim());
  const params = Object.entries({
    ...(words ? { q: words } : { service: group.service }),
    from: "now-30d",
    limit: "12",
  });
  const { data, error } = useReply<Reply<"errors">>("errors", params);
  const others = data?.groups.filter(({ fingerprint }) => fingerprint !== group.fingerprint);
  const change = useGroupChange(onClose);
  const mergeInto = (into: string) =>
    change.mutate({ method: "POST", route: `${group.fingerprint}/merge`, body: { into } });
  const failure = change.error ?? error;
  return (
    <Dialog title="Merge into another group" onClose={onClose}>
      <div className="merge-choices">
        <p className="muted">Its events, past and future, then count there. You can undo it.</p>
        <input
          className="field"
          aria-label="Words of the other group"
          placeholder="Search all groups"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        {failure && (
          <p className="failed" role="alert">
            {failure.message}
          </p>
        )}
        {others?.length === 0 && <p className="muted">No other group of the last 30 days matches.</p>}
        {others?.map(({ fingerprint, type, message, count }) => (
          <button
            key={fingerprint}
            type="button"
            className="button"
            disabled={change.isPending}
            onClick={() => mergeInto(fingerprint)}
          >
            <span className="truncate">{titleOf({ type, message })}</span>
            <span className="muted">{plural(count, "event")}</span>
          </button>
        ))}
      </div>
    </Dialog>
  );
}
