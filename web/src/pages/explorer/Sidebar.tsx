import "./Sidebar.css";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Facets } from "../../api/types";
import { Facet } from "../../components/Facet";
import { InlineFailure } from "../../components/Notice";
import { QueryMeta } from "../../components/QueryMeta";
import { ServiceName } from "../../components/ServiceName";
import { Skeleton } from "../../components/Skeleton";
import { formatCount, plural } from "../../lib/format";
import { DurationFacet } from "./DurationFacet";
import { KeyField } from "../../components/KeyField";
import type { PinnedFacets } from "./usePinnedFacets";
import type { Search } from "./useSearch";

interface FacetSpec {
  title: string;
  shown?: number;
  renderValue?: (value: string) => ReactNode;
}

const FACETS: Record<string, FacetSpec> = {
  service: { title: "Service", shown: 12, renderValue: (service) => <ServiceName service={service} /> },
  error: { title: "Outcome", renderValue: (error) => (error === "true" ? "Error" : "No error") },
  name: { title: "Operation" },
  http_status: { title: "HTTP status" },
  method: { title: "HTTP method" },
  kind: { title: "Kind" },
  env: { title: "Environment" },
  namespace: { title: "Namespace" },
  version: { title: "Version" },
};

interface Props {
  query: UseQueryResult<Facets>;
  search: Search;
  pinned: PinnedFacets;
}

export function Sidebar({ query, search: { filters, window }, pinned }: Props) {
  const { data, error } = query;
  const failure = error && <InlineFailure subject="the facets" error={error} onRetry={() => void query.refetch()} />;
  if (!data) return failure ?? <Skeleton subject="the facets" lines={12} />;
  return (
    <div aria-busy={query.isPlaceholderData}>
      {failure}
      <p className="sidebar-total">
        <strong className="figure">
          {plural(data.total, filters.valueOf("root") === "true" ? "root span" : "span")}
        </strong>
        <QueryMeta meta={data.meta} />
      </p>
      {data.estimated_total > data.total && (
        <p className="sidebar-total muted figure">
          About {formatCount(Math.round(data.estimated_total))} before sampling
        </p>
      )}
      <DurationFacet summary={data.duration} filters={filters} />
      {!pinned.isFull && (
        <KeyField
          label="Attribute to pin as a facet"
          action="Pin"
          window={window}
          onChoose={(key) => pinned.set([...new Set([...pinned.keys, `attr.${key}`])])}
        />
      )}
      {pinned.keys.map((key) => (
        <Facet
          key={key}
          title={key.replace("attr.", "")}
          filterKey={key}
          values={data.facets[key] ?? []}
          filters={filters}
          onUnpin={() => pinned.set(pinned.keys.filter((other) => other !== key))}
        />
      ))}
      {Object.entries(FACETS).map(([key, spec]) => (
        <Facet key={key} filterKey={key} values={data.facets[key] ?? []} filters={filters} {...spec} />
      ))}
    </div>
  );
}
