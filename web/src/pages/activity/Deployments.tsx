import type { Deployment } from "../../api/types";
import type { Column } from "../../components/DataTable";
import { Notice } from "../../components/Notice";
import { Timestamp } from "../../components/Timestamp";
import { useNarrow } from "../../hooks/useNarrow";
import { tableOf } from "../../lib/csv";
import { formatCount } from "../../lib/format";
import type { Params } from "../../lib/params";
import { PagedTable } from "./PagedTable";

const PROJECT: Column<Deployment, never> = {
  title: "Project",
  width: "minmax(0, 2fr)",
  cell: ({ project }) => <span className="result-name truncate">{project}</span>,
};
const DETAILS: Column<Deployment, never>[] = [
  { title: "Environment", width: "minmax(0, 1fr)", cell: (row) => <span className="truncate">{row.environment}</span> },
  { title: "Ref", width: "minmax(0, 1fr)", cell: ({ ref }) => <code className="truncate">{ref}</code> },
  { title: "Commit", width: "80px", cell: ({ sha }) => <code title={sha}>{sha.slice(0, 8)}</code> },
  {
    title: "Merge requests",
    width: "100px",
    align: "right",
    cell: (row) => <span className="figure">{formatCount(row.merge_request_ids.length)}</span>,
  },
];
const FINISHED: Column<Deployment, never> = {
  title: "Finished",
  width: "150px",
  align: "right",
  cell: ({ time }) => <Timestamp time={time} precision="minute" />,
};

export function Deployments({ params, tier }: { params: Params; tier: string }) {
  return (
    <PagedTable<Deployment>
      title="Deployments"
      route="activity/deployments"
      field="deployments"
      params={params}
      columns={useNarrow() ? [PROJECT, FINISHED] : [PROJECT, ...DETAILS, FINISHED]}
      toTable={(rows) =>
        tableOf(
          ["id", "time", "project", "environment", "ref", "sha", "merge_request_ids"],
          rows.map((row) => ({ ...row, merge_request_ids: row.merge_request_ids.join(" ") })),
        )
      }
      empty={
        <Notice icon="search" title="No deployments in this window">
          Only successful ones to an environment of the {tier} tier count, in projects where you are a reporter or
          above.
        </Notice>
      }
    />
  );
}
