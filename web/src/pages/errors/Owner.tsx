import "./Owner.css";

import type { FormEvent } from "react";
import { useCaller, useMay } from "../../api/caller";
import { useReply } from "../../api/queries";
import type { Reply } from "../../api/types";
import { Section } from "../../components/Section";
import { Timestamp } from "../../components/Timestamp";
import type { Group } from "./types";
import { useGroupChange } from "./useGroupChange";

const DEEDS: Record<string, string> = {
  "error.resolve": "resolved it",
  "error.ignore": "ignored it",
  "error.reopen": "reopened it",
  "error.assign": "assigned it to",
  "error.note": "changed the note",
  "error.link": "changed the ticket",
  "error.merge": "merged in",
  "error.unmerge": "unmerged it",
};

/** Who sees to a group, and what people have done with it. */
export function Owner({ group }: { group: Group }) {
  const { fingerprint, assignee, note, link } = group;
  const history = useReply<Reply<"errors/{fingerprint}/history">>(`errors/${fingerprint}/history`, [["limit", "20"]]);
  return (
    <Section title="Owner">
      <div className="owner">
        {useMay("member") ? (
          <OwnerForm key={[assignee, note, link].join()} group={group} />
        ) : (
          <p>{[assignee ?? "Nobody", note].join("\n")}</p>
        )}
        {link && (
          <a className="link truncate" href={link} target="_blank" rel="noreferrer">
            Open the ticket
          </a>
        )}
        {history.data?.entries.map(({ time, who, action, detail }) => (
          <p key={time + action} className="muted">
            <Timestamp time={time} precision="minute" /> {who} {DEEDS[action]}{" "}
            {detail || (action === "error.assign" && "nobody")}
          </p>
        ))}
      </div>
    </Section>
  );
}

function OwnerForm({ group }: { group: Group }) {
  const me = useCaller()?.name;
  const change = useGroupChange();
  const send = (body: object) => change.mutate({ method: "PATCH", route: group.fingerprint, body });
  // Only what was edited, so that nobody else's change is undone.
  const save = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const edited = [...new FormData(event.currentTarget)].filter(
      ([name, value]) => value !== (group[name as keyof Group] ?? ""),
    );
    if (edited.length > 0) send(Object.fromEntries(edited));
  };
  return (
    <form className="owner" onSubmit={save}>
      <input
        className="field"
        name="assignee"
        aria-label="Assignee"
        placeholder="Assignee"
        defaultValue={group.assignee ?? ""}
      />
      <input
        className="field"
        name="link"
        type="url"
        aria-label="Ticket"
        placeholder="Link to its ticket"
        defaultValue={group.link ?? ""}
      />
      <textarea
        className="field"
        name="note"
        aria-label="Note"
        placeholder="Note"
        rows={2}
        defaultValue={group.note ?? ""}
      />
      <p>
        <button className="button small" disabled={change.isPending}>
          Save
        </button>{" "}
        {me !== group.assignee && (
          <button type="button" className="button small" onClick={() => send({ assignee: me })}>
            Take it
          </button>
        )}
      </p>
      {change.error && (
        <p className="failed" role="alert">
          {change.error.message}
        </p>
      )}
    </form>
  );
}
