import "./Picker.css";

import { useRef, useState, type KeyboardEvent } from "react";
import { useReply } from "../../api/queries";
import { Icon, type IconName } from "../../components/Icon";
import { InlineFailure } from "../../components/Notice";
import { Popover } from "../../components/Popover";
import { useDebounced } from "../../hooks/useDebounced";
import type { ParamChanges } from "../../lib/params";
import { setParams, useParam } from "../../state/location";
import { useNamedParams } from "./scope";
import type { Place, Users } from "./types";

const LIMIT = 50;

export function PlacePicker() {
  const [group, project] = [useParam("group"), useParam("project")];
  const choicesOf = ({ groups, projects }: Record<"groups" | "projects", Place[]>, searching: boolean): Choice[] => [
    ...(searching ? [] : [{ label: "All projects", hint: "", changes: { group: null, project: null } }]),
    ...groups.map(({ path }) => ({ label: path, hint: "Group", changes: { group: path, project: null } })),
    ...projects.map(({ path }) => ({ label: path, hint: "Project", changes: { group: null, project: path } })),
  ];
  return (
    <Picker
      name="Group or project"
      icon="folder"
      chosen={group ?? project ?? "All projects"}
      route="activity/projects"
      choicesOf={choicesOf}
    />
  );
}

export function PersonPicker() {
  const chosen = useParam("user") ?? "Choose a person";
  const choicesOf = ({ users }: Users): Choice[] =>
    users.map(({ id, username, name }) => ({
      label: username,
      hint: name,
      changes: { user: userReference(id, username) },
    }));
  return <Picker name="Person" icon="person" chosen={chosen} route="activity/users" choicesOf={choicesOf} />;
}

/** The API takes a username of digits alone for an id, unless it has its `@`. */
export function userReference(id: number, username: string | null): string {
  if (!username) return String(id);
  return /^[\d@]/.test(username) ? `@${username}` : username;
}

interface Choice {
  label: string;
  hint: string;
  /** What choosing it does to the URL. */
  changes: ParamChanges;
}

interface Props<Reply> {
  name: string;
  icon: IconName;
  chosen: string;
  /** It searches by `q`. */
  route: string;
  choicesOf: (reply: Reply, searching: boolean) => Choice[];
}

function Picker<Reply>(props: Props<Reply>) {
  const summary = (
    <>
      <Icon name={props.icon} />
      <span className="visually-hidden">{props.name}: </span>
      <span className="truncate">{props.chosen}</span>
      <Icon name="down" size={12} />
    </>
  );
  return (
    <div className="picker">
      <Popover label={props.name} button={summary}>
        {(close) => <Choices {...props} onDone={close} />}
      </Popover>
    </div>
  );
}

function Choices<Reply>({ name, chosen, route, choicesOf, onDone }: Props<Reply> & { onDone: () => void }) {
  const panel = useRef<HTMLDivElement>(null);
  const [text, setText] = useState("");
  const q = useDebounced(text.trim());
  const query = useReply<Reply>(route, [...useNamedParams("viewer"), ["q", q], ["limit", String(LIMIT)]]);
  const choices = query.data ? choicesOf(query.data, q !== "") : [];
  const settled = q === text.trim() && !query.isPlaceholderData;
  const choose = ({ changes }: Choice) => {
    setParams(changes);
    onDone();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    const stops = [...(panel.current?.querySelectorAll<HTMLElement>("input, button") ?? [])];
    stops[stops.indexOf(event.target as HTMLElement) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  };
  return (
    <div ref={panel} className="picker-panel" onKeyDown={onKeyDown}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (settled && choices[0]) choose(choices[0]);
        }}
      >
        <input
          type="text"
          className="field"
          aria-label={`Find a ${name.toLowerCase()}`}
          placeholder={`Find a ${name.toLowerCase()}`}
          autoFocus
          autoCapitalize="off"
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </form>
      {query.error && <InlineFailure subject="the list" error={query.error} onRetry={() => void query.refetch()} />}
      <ul aria-busy={!settled}>
        {choices.map((choice, index) => (
          <li key={index}>
            <button type="button" aria-current={choice.label === chosen} onClick={() => choose(choice)}>
              <span className="truncate">{choice.label}</span> <span className="muted truncate">{choice.hint}</span>
            </button>
          </li>
        ))}
      </ul>
      {query.data && choices.length === 0 && <p className="muted">Nothing has that in its name.</p>}
      {choices.length >= LIMIT && <p className="muted">Type to find others.</p>}
    </div>
  );
}
