import type { FormEvent } from "react";
import { useReply } from "../../api/queries";
import type { Reply, Schema } from "../../api/types";
import { useChange } from "../../api/useChange";
import { ChangeButton } from "../../components/ChangeButton";
import { CodeBlock } from "../../components/CodeBlock";
import { DataTable, type Column } from "../../components/DataTable";
import { Loaded } from "../../components/Loaded";
import { Notice } from "../../components/Notice";
import { Timestamp } from "../../components/Timestamp";
import { useNarrow } from "../../hooks/useNarrow";
import { parseTime } from "../../lib/time";
import { Frame } from "./Frame";

type Token = Schema<"Token">;

const SCOPES: Token["scope"][] = ["read", "member", "admin", "ingest", "browser", "ci"];
const LIVES = { "90d": "90 days", "30d": "30 days", "365d": "A year", "": "For good" };

const timeOrNever = (time: string | null) =>
  time ? <Timestamp time={time} precision="minute" /> : <span className="muted">never</span>;

const NAME: Column<Token>[] = [
  { title: "Name", width: "minmax(0, 1fr)", cell: ({ name, id }) => <span className="truncate">{name || id}</span> },
  { title: "Scope", width: "80px", cell: ({ scope }) => scope },
];
const DETAILS: Column<Token>[] = [
  { title: "Id", width: "120px", cell: ({ id }) => <code>{id}</code> },
  { title: "Last used", width: "150px", cell: ({ last_used }) => timeOrNever(last_used) },
  {
    title: "Expires",
    width: "150px",
    cell: ({ expires }) =>
      expires && parseTime(expires) < Date.now() ? <span className="failed">expired</span> : timeOrNever(expires),
  },
];
const REVOKE: Column<Token> = {
  title: "Revoke",
  width: "80px",
  align: "right",
  cell: ({ id, name }) => (
    <ChangeButton key={id} method="DELETE" route={`tokens/${id}`} question={`Revoke the token ${name || id}?`}>
      Revoke
    </ChangeButton>
  ),
};

export function TokensPage() {
  const query = useReply<Reply<"tokens">>("tokens", []);
  const columns = [...NAME, ...(useNarrow() ? [] : DETAILS), REVOKE];
  const made = useChange<{ token: string }>();
  const create = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget)].filter(([, value]) => value !== "");
    made.mutate({ method: "POST", route: "tokens", body: Object.fromEntries(fields) });
  };
  const form = (
    <form onSubmit={create}>
      <input className="field" name="name" aria-label="Name" placeholder="What it is for" required />
      <select className="field" name="scope" aria-label="Scope">
        {SCOPES.map((scope) => (
          <option key={scope}>{scope}</option>
        ))}
      </select>
      <select className="field" name="expires_in" aria-label="Valid for">
        {Object.entries(LIVES).map(([life, words]) => (
          <option key={life} value={life}>
            {words}
          </option>
        ))}
      </select>
      <button className="button primary" disabled={made.isPending}>
        Make a token
      </button>
    </form>
  );
  return (
    <Frame view="Tokens" controls={form}>
      {made.error && (
        <p className="team-note failed" role="alert">
          {made.error.message}
        </p>
      )}
      {made.data && (
        <div className="team-note">
          <p>Copy it now. It won't be shown again.</p>
          <CodeBlock label="The new token" text={made.data.token} />
        </div>
      )}
      <Loaded subject="the tokens" query={query}>
        {({ tokens }) =>
          tokens.length > 0 ? (
            <DataTable label="Tokens" listId="tokens" columns={columns} rows={tokens} />
          ) : (
            <Notice icon="inbox" title="No tokens yet">
              Give each sender, pipeline and dashboard its own, so that one can be revoked alone.
            </Notice>
          )
        }
      </Loaded>
    </Frame>
  );
}
