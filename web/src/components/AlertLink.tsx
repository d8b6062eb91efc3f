import { useMay } from "../api/caller";
import { formatFilter, type Filter } from "../lib/filters";
import { href } from "../state/location";
import { Icon } from "./Icon";
import { Link } from "./Link";

/** Leads from a search to a new rule with its filters. */
export function AlertLink({ on, filters }: { on: "spans" | "errors"; filters: readonly Filter[] }) {
  const params = filters.map((filter) => ["filter", formatFilter(filter)] as const);
  if (!useMay("member")) return null;
  return (
    <Link className="button small wide-only" href={href("/alerts/rule", [["on", on], ...params])}>
      <Icon name="bell" size={12} />
      Alert on this
    </Link>
  );
}
