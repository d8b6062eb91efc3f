import type { Extent } from "../../api/types";
import { Notice } from "../../components/Notice";
import { formatTime, HOUR, parseTime } from "../../lib/time";
import { toRange, windowAround, type TimeWindow } from "../../lib/timeWindow";
import { useZone } from "../../state/preferences";
import type { Search } from "./useSearch";

interface Props {
  search: Search;
  extent: Extent | undefined;
  /** The window as the server resolved it. */
  searched: TimeWindow | undefined;
}

/** Says why a search of a store that isn't empty found nothing, and offers the ways on. */
export function NoResults({ search: { filters, setWindow }, extent, searched }: Props) {
  const zone = useZone();
  const filtered = filters.all.length > 0;
  const newest = extent?.last ? parseTime(extent.last) : undefined;
  const range = searched && toRange(searched);
  const elsewhere = newest !== undefined && range !== undefined && (newest < range.start || newest >= range.end);
  const actions = (
    <>
      {elsewhere && (
        <button type="button" className="button primary" onClick={() => setWindow(windowAround(newest, HOUR, 0))}>
          Show the latest data
        </button>
      )}
      {filtered && (
        <button type="button" className="button" onClick={() => filters.set([])}>
          Clear the filters
        </button>
      )}
    </>
  );
  return (
    <Notice
      icon="search"
      title={filtered ? "Nothing matches in this window" : "No spans in this window"}
      actions={actions}
    >
      {filtered && "One span has to pass every filter. Remove one, or widen the window. "}
      {elsewhere && `The newest span in the store is from ${formatTime(newest, zone)}.`}
    </Notice>
  );
}
