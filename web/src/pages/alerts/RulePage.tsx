import "./RulePage.css";

import { useState, type FormEvent } from "react";
import { useMay } from "../../api/caller";
import { useReply } from "../../api/queries";
import type { Reply } from "../../api/types";
import { useChange } from "../../api/useChange";
import { Loaded } from "../../components/Loaded";
import { useTitle } from "../../hooks/useTitle";
import { href, navigate, useLocation } from "../../state/location";
import { routeOf, toDraft, toRule, type WrittenRule } from "./draft";
import { Preview } from "./Preview";
import { RuleFields } from "./RuleFields";

/** Edits the rule that `rule` names, or begins one from `on` and `filter`. */
export function RulePage() {
  const { searchParams, search } = useLocation();
  const name = searchParams.get("rule") ?? "";
  const query = useReply<Reply<"alerts/rules">>("alerts/rules", []);
  const begun: WrittenRule = {
    on: searchParams.get("on") === "errors" ? "errors" : "spans",
    filters: searchParams.getAll("filter"),
  };
  useTitle(name || "New rule");
  return (
    <Loaded subject="the rules" query={query}>
      {({ rules }) => (
        <Editor
          key={search}
          firstName={name}
          first={rules.find((rule) => rule.name === name) ?? begun}
          taken={rules.map((rule) => rule.name)}
        />
      )}
    </Loaded>
  );
}

function Editor({ firstName, first, taken }: { firstName: string; first: WrittenRule; taken: string[] }) {
  const [name, setName] = useState(firstName);
  const [draft, setDraft] = useState(() => toDraft(first));
  const change = useChange(() => navigate(href("/alerts")));
  const save = (event: FormEvent) => {
    event.preventDefault();
    if (firstName || !taken.includes(name) || window.confirm(`Replace the rule ${name}?`))
      change.mutate({ method: "PUT", route: routeOf(name), body: toRule(draft) });
  };
  return (
    <div className="rule">
      <form onSubmit={save}>
        <h1>{firstName || "New rule"}</h1>
        {!firstName && (
          <label>
            Name
            <input className="field" required value={name} onChange={({ target }) => setName(target.value)} />
          </label>
        )}
        <RuleFields draft={draft} onChange={(changes) => setDraft({ ...draft, ...changes })} />
        {change.error && (
          <p className="failed" role="alert">
            {change.error.message}
          </p>
        )}
        {useMay("member") && (
          <button type="submit" className="button primary" disabled={change.isPending}>
            Save
          </button>
        )}
      </form>
      <Preview draft={draft} />
    </div>
  );
}
