import type { Extent } from "../../api/types";
import { formatTime, HOUR, MINUTE, parseTime } from "../../lib/time";
import { toWindow, type TimeRange, type TimeWindow } from "../../lib/timeWindow";
import { useZone } from "../../state/preferences";

// As the server judges a start.
const MOST_SKEW = 5 * MINUTE;
const FIRST_PLAUSIBLE_TIME = Date.UTC(2000, 0);

interface Props {
  extent: Extent | undefined;
  searched: TimeRange | undefined;
  onShow: (window: TimeWindow) => void;
}

/** Leads to the spans that a wrong clock has put outside every usual window. */
export function MisdatedSpans({ extent, searched, onShow }: Props) {
  const zone = useZone();
  if (!extent?.first || !extent.last || !searched) return null;
  const [first, last, now] = [parseTime(extent.first), parseTime(extent.last), Date.now()];
  const kinds = [
    first < FIRST_PLAUSIBLE_TIME && { time: first, words: "as early as", start: first, end: first + 30 * 24 * HOUR },
    last > now + MOST_SKEW && { time: last, words: "as late as", start: now, end: last + MINUTE },
  ];
  return kinds.map(
    (kind) =>
      kind &&
      (kind.time < searched.start || kind.time >= searched.end) && (
        <p key={kind.words} className="inline-failure warning" role="status">
          A sender's clock seems wrong: some spans start {kind.words} {formatTime(kind.time, zone)}.{" "}
          <button type="button" onClick={() => onShow(toWindow(kind))}>
            Show them
          </button>
        </p>
      ),
  );
}
