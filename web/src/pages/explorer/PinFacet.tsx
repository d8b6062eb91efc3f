import { useId, useState, type FormEvent } from "react";
import { useReply } from "../../api/queries";
import type { Reply } from "../../api/types";
import { useDebounced } from "../../hooks/useDebounced";
import type { TimeWindow } from "../../lib/timeWindow";

const PREFIX = "attr.";

/** A field that turns any attribute into a facet. */
export function PinFacet({ window, onPin }: { window: TimeWindow; onPin: (key: string) => void }) {
  const listId = useId();
  const [text, setText] = useState("");
  const [used, setUsed] = useState(false);
  const prefix = useDebounced(text);
  const { data } = useReply<Reply<"suggest">>("suggest", Object.entries({ prefix, limit: "100", ...window }), used);
  const keys = data?.suggestions.flatMap(({ value }) => (value.startsWith(PREFIX) ? value.slice(PREFIX.length) : []));

  const pin = (event: FormEvent) => {
    event.preventDefault();
    const key = text.trim();
    if (key) onPin(key.startsWith(PREFIX) ? key : PREFIX + key);
    setText("");
  };
  return (
    <form className="pin-facet" onSubmit={pin}>
      <input
        type="text"
        className="field"
        list={listId}
        aria-label="Attribute to pin as a facet"
        placeholder="Any attribute"
        autoCapitalize="off"
        spellCheck={false}
        value={text}
        onFocus={() => setUsed(true)}
        onChange={(event) => setText(event.target.value)}
      />
      <datalist id={listId}>
        {keys?.map((key) => (
          <option key={key} value={key} />
        ))}
      </datalist>
      <button type="submit" className="button" disabled={!text.trim()}>
        Pin
      </button>
    </form>
  );
}
