import type { Column } from "../../components/DataTable";
import { Notice } from "../../components/Notice";
import { Timestamp } from "../../components/Timestamp";
import { useNarrow } from "../../hooks/useNarrow";
import { tableOf } from "../../lib/csv";
import type { Params } from "../../lib/params";
import { formatDay } from "../../lib/time";
import { setParams } from "../../state/location";
import { PagedTable } from "./PagedTable";
import type { FeedEvent } from "./types";

const WHAT: Column<FeedEvent, never> = {
  title: "Event",
  width: "minmax(0, 1fr)",
  cell: (event) => <span className="result-name truncate">{describe(event)}</span>,
};
const WHERE: Column<FeedEvent, never> = {
  title: "Project",
  width: "minmax(0, 2fr)",
  cell: ({ project }) => <span className="truncate">{project}</span>,
};
const WHEN: Column<FeedEvent, never> = {
  title: "Time",
  width: "135px",
  align: "right",
  cell: ({ time }) => <Timestamp time={time} precision="minute" />,
};

/** A person's events, newest first: those of one `day`, or all. */
export function Feed({ params, day }: { params: Params; day: string | undefined }) {
  return (
    <PagedTable<FeedEvent>
      title={day ? `Events on ${formatDay(day)}` : "Events"}
      route="activity/feed"
      field="events"
      params={params}
      columns={useNarrow() ? [WHAT, WHEN] : [WHAT, WHERE, WHEN]}
      toTable={(rows) =>
        tableOf(["id", "time", "username", "action_name", "target_type", "target_id", "project"], rows)
      }
      empty={
        <Notice icon="search" title={day ? "No events on this day" : "No events"}>
          Only those in projects that you may see are listed.
        </Notice>
      }
    >
      {day && (
        <button type="button" className="link" onClick={() => setParams({ day: null })}>
          Show every day
        </button>
      )}
    </PagedTable>
  );
}

/** "Merged a merge request". The target's id is the database's, not the number that people know it by, so it is left out. */
function describe({ action_name, target_type }: FeedEvent): string {
  const action = (action_name ?? "changed").replace(/^./, (first) => first.toUpperCase());
  if (!target_type || target_type === "Project" || target_type.endsWith("Note")) return action;
  // GitLab's class names: MergeRequest, WikiPage::Meta, DesignManagement::Design.
  const name = target_type.replace("::Meta", "").replace(/.*::/, "").replace("WorkItem", "Issue");
  const noun = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return `${action} ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
}
