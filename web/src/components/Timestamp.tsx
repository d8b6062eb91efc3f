import { formatClock, formatDate, parseTime, type Precision } from "../lib/time";
import { useZone } from "../state/preferences";

/** One of the API's times, in the reader's zone. Its tooltip has every digit. */
export function Timestamp({ time, precision = "millisecond" }: { time: string; precision?: Precision }) {
  const zone = useZone();
  const instant = parseTime(time);
  return (
    <time className="figure" dateTime={new Date(instant).toISOString()} title={time}>
      <span className="muted">{formatDate(instant, zone)}</span> {formatClock(instant, zone, precision)}
    </time>
  );
}
