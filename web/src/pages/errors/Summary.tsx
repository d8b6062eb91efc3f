import "./Summary.css";

import type { ReactNode } from "react";
import { useMay } from "../../api/caller";
import { useReply } from "../../api/queries";
import { Facet } from "../../components/Facet";
import { KeyField } from "../../components/KeyField";
import { InlineFailure } from "../../components/Notice";
import { QueryMeta } from "../../components/QueryMeta";
import { Section } from "../../components/Section";
import { Timestamp } from "../../components/Timestamp";
import { formatCount } from "../../lib/format";
import type { Params } from "../../lib/params";
import { updateParams, useParams } from "../../state/location";
import { Owner } from "./Owner";
import type { Search } from "./search";
import type { GroupReply } from "./types";
import { useGroupChange } from "./useGroupChange";

const BREAKDOWNS = [
  { title: "Versions", field: "versions", key: "version" },
  { title: "Browsers", field: "browsers", key: "browser" },
  { title: "URLs", field: "urls", key: "url" },
] as const;

interface Props {
  group: GroupReply;
  search: Search;
}

/** A group's figures, and whom it hits. */
export function Summary({ group, search }: Props) {
  const facts: [string, ReactNode][] = [
    ["Events", formatCount(group.count)],
    ["Users", formatCount(group.users)],
    ["Last seen", group.last_seen && <Timestamp time={group.last_seen} />],
    ["First seen ever", <Timestamp time={group.first_seen_ever} />],
    ["First version", group.first_version],
    ["Fingerprint", <code>{group.fingerprint}</code>],
    ...group.merged.map((member): [string, ReactNode] => ["Includes", <Member fingerprint={member} />]),
  ];
  return (
    <aside aria-label="Summary">
      <dl className="group-facts">
        {facts
          .filter(([, value]) => value)
          .map(([name, value], index) => (
            <div key={index}>
              <dt className="muted">{name}</dt>
              <dd className="figure truncate">{value}</dd>
            </div>
          ))}
      </dl>
      <Owner group={group} />
      {BREAKDOWNS.map(({ title, field, key }) => {
        const { distinct, top } = group[field];
        const cut = distinct > top.length ? ` (top ${top.length} of ${formatCount(distinct)})` : "";
        return <Facet key={key} title={title + cut} filterKey={key} values={top} filters={search.filters} />;
      })}
      <Tags group={group} search={search} />
      <footer>
        <QueryMeta meta={group.meta} />
      </footer>
    </aside>
  );
}

function Member({ fingerprint }: { fingerprint: string }) {
  const change = useGroupChange();
  return (
    <>
      <code>{fingerprint}</code>{" "}
      {useMay("member") && (
        <button
          type="button"
          className="link"
          title={change.error?.message}
          onClick={() => change.mutate({ method: "DELETE", route: `${fingerprint}/merge` })}
        >
          {change.error ? "Try again" : "Unmerge"}
        </button>
      )}
    </>
  );
}

/** The spread of each tag that the reader has chosen. */
function Tags({ group, search }: Props) {
  const facets = useParams().filter(([name]) => name === "facet");
  const { data, error } = useReply<GroupReply>(
    `errors/${group.fingerprint}`,
    [...search.params, ...facets],
    facets.length > 0,
  );
  const without = (params: Params, key: string) => params.filter(([name, value]) => name !== "facet" || value !== key);
  return (
    <>
      {error && <InlineFailure subject="the tags" error={error} />}
      {facets.map(([, key]) => (
        <Facet
          key={key}
          title={key.replace(/^attr\./, "")}
          filterKey={key}
          values={data?.facets?.[key] ?? []}
          filters={search.filters}
          onUnpin={() => updateParams((params) => without(params, key))}
        />
      ))}
      <Section title="Any tag">
        <KeyField
          label="Tag to count"
          action="Count"
          route="errors/suggest"
          window={search.window}
          onChoose={(key) => updateParams((params) => [...without(params, `attr.${key}`), ["facet", `attr.${key}`]])}
        />
      </Section>
    </>
  );
}
