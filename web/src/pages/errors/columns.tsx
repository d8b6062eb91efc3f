import type { Column } from "../../components/DataTable";
import { ServiceName } from "../../components/ServiceName";
import { Timestamp } from "../../components/Timestamp";
import { formatCompact, plainText } from "../../lib/format";
import { StateBadge } from "./Triage";
import type { Breakdown, Group } from "./types";

type GroupColumn = Column<Group, "last_seen" | "first_seen" | "count" | "users">;

const NAME: GroupColumn = { title: "Error", width: "minmax(0, 1fr)", cell: (group) => <Name group={group} /> };
const FIGURES = (["count", "users"] as const).map((sort): GroupColumn => ({
  title: sort === "count" ? "Events" : "Users",
  width: "56px",
  align: "right",
  sort,
  cell: (group) => <span className="figure">{formatCompact(group[sort])}</span>,
}));

export const NARROW_COLUMNS = [{ ...NAME, cell: (group: Group) => <ShortName group={group} /> }, ...FIGURES];
export const WIDE_COLUMNS: GroupColumn[] = [
  NAME,
  { title: "Owner", width: "110px", cell: ({ assignee }) => <span className="truncate muted">{assignee}</span> },
  { title: "Trend", width: "140px", cell: (group) => <Sparkline histogram={group.histogram} /> },
  ...FIGURES,
  {
    title: "First seen",
    width: "170px",
    align: "right",
    sort: "first_seen",
    cell: (group) => <Timestamp time={group.first_seen_ever} />,
  },
  {
    title: "Last seen",
    width: "170px",
    align: "right",
    sort: "last_seen",
    cell: (group) => group.last_seen && <Timestamp time={group.last_seen} />,
  },
];

function Name({ group }: { group: Group }) {
  const where = [group.versions, group.browsers, group.urls].flatMap(commonest).join(" · ");
  return (
    <span className="two-lines group-name">
      <span>
        <strong className="truncate">{group.type}</strong>
        <span className="truncate">{plainText(group.message)}</span>
        {group.state !== "open" && <StateBadge state={group.state} />}
      </span>
      <span className="muted">
        <ServiceName service={group.service} />
        {group.caused_by && <span className="badge">caused by another</span>}
        <span className="truncate">{where}</span>
      </span>
    </span>
  );
}

function ShortName({ group }: { group: Group }) {
  return (
    <span className="two-lines group-name">
      <span>
        <span className="result-name truncate">{group.type}</span>
        {group.state !== "open" && <StateBadge state={group.state} />}
      </span>
      <span className="muted">
        <ServiceName service={group.service} />
        <span className="truncate">{plainText(group.message)}</span>
      </span>
    </span>
  );
}

/** "Chrome +2", or nothing. */
function commonest({ distinct, top }: Breakdown): string[] {
  return top.slice(0, 1).map(({ value }) => (distinct > 1 ? `${value} +${formatCompact(distinct - 1)}` : value));
}

function Sparkline({ histogram }: { histogram: Group["histogram"] }) {
  const peak = Math.max(1, ...histogram.map(({ count }) => count));
  // A lone event stays visible beside a spike.
  const bars = histogram.map(({ count }, index) =>
    count ? `M${index} 100h1v${-Math.max(8, (100 * count) / peak)}h-1z` : "",
  );
  return (
    <svg
      className="sparkline"
      role="img"
      aria-label={`Events over time, at most ${formatCompact(peak)} a step`}
      viewBox={`0 0 ${histogram.length} 100`}
      preserveAspectRatio="none"
    >
      <path d={bars.join("")} />
    </svg>
  );
}
