import "./KeyField.css";

import { useId, useState, type FormEvent } from "react";
import { useReply } from "../api/queries";
import type { Reply } from "../api/types";
import { useDebounced } from "../hooks/useDebounced";
import type { TimeWindow } from "../lib/timeWindow";

const PREFIX = "attr.";

interface Props {
  label: string;
  /** What its button says. */
  action: string;
  /** Keys to suggest before the attributes'. */
  offered?: string[];
  window: TimeWindow;
  /** Where suggestions come from, if not from spans. */
  route?: string;
  /** Gets an attribute's key without `attr.`. */
  onChoose: (key: string) => void;
}

/** A field that takes any attribute's key, and suggests those in the window. */
export function KeyField({ label, action, offered = [], window, route = "suggest", onChoose }: Props) {
  const listId = useId();
  const [text, setText] = useState("");
  const [used, setUsed] = useState(false);
  const prefix = useDebounced(text);
  const { data } = useReply<Reply<"suggest">>(route, Object.entries({ prefix, limit: "100", ...window }), used);
  const keys = data?.suggestions.flatMap(({ value }) => (value.startsWith(PREFIX) ? value.slice(PREFIX.length) : []));

  const submit = (event: FormEvent) => {
    event.preventDefault();
    const key = text.trim();
    if (key) onChoose(key.startsWith(PREFIX) ? key.slice(PREFIX.length) : key);
    setText("");
  };
  return (
    <form className="key-field" onSubmit={submit}>
      <input
        type="text"
        className="field"
        list={listId}
        aria-label={label}
        placeholder="Any attribute"
        autoCapitalize="off"
        spellCheck={false}
        value={text}
        onFocus={() => setUsed(true)}
        onChange={(event) => setText(event.target.value)}
      />
      <datalist id={listId}>
        {[...new Set([...offered, ...(keys ?? [])])].map((key) => (
          <option key={key} value={key} />
        ))}
      </datalist>
      <button type="submit" className="button" disabled={!text.trim()}>
        {action}
      </button>
    </form>
  );
}
