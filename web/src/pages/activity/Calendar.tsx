import "./Calendar.css";

import { useLayoutEffect, useRef, type KeyboardEvent } from "react";
import { plural } from "../../lib/format";
import { formatDay, formatMonth, parseTime } from "../../lib/time";
import type { CalendarDay } from "./types";

const LEVELS = [0, 1, 2, 3, 4];
const MOVES: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };

interface Props {
  /** Every day of a year, in order. */
  days: CalendarDay[];
  tz: string;
  chosen: string | undefined;
  onChoose: (date: string | undefined) => void;
}

/** A heat map with a column for each week. It is one stop for Tab, and the arrow keys move within it. */
export function Calendar({ days, tz, chosen, onChoose }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  // On a narrow screen, the latest weeks are the ones in view.
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ left: scroller.current.scrollWidth });
  }, []);

  const levelOf = quartiles(days);
  const firstWeekday = (new Date(days[0]?.date ?? 0).getUTCDay() + 6) % 7;
  const placeOf = (index: number) => ({
    gridColumn: 2 + Math.floor((firstWeekday + index) / 7),
    gridRow: 2 + ((firstWeekday + index) % 7),
  });
  const entry = days.find(({ date }) => date === chosen) ?? days.at(-1);
  const moveFrom = (index: number) => (event: KeyboardEvent) => {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    scroller.current?.querySelectorAll("button")[index + move]?.focus();
  };

  return (
    <div className="calendar">
      <div ref={scroller} className="calendar-scroller">
        <div className="calendar-grid" role="group" aria-label="Days">
          {["Mon", "Wed", "Fri"].map((weekday, index) => (
            <span key={weekday} style={{ gridColumn: 1, gridRow: 2 + 2 * index }}>
              {weekday}
            </span>
          ))}
          {days.slice(0, -7).map(
            ({ date }, index) =>
              date.endsWith("-01") && (
                <span key={date} style={{ ...placeOf(index), gridRow: 1 }}>
                  {formatMonth(parseTime(date), "utc")}
                </span>
              ),
          )}
          {days.map((day, index) => {
            const name = `${plural(day.count, "contribution")} on ${formatDay(day.date)}`;
            return (
              <button
                key={day.date}
                type="button"
                title={name}
                aria-label={name}
                aria-pressed={day.date === chosen}
                data-level={levelOf(day.count)}
                tabIndex={day === entry ? 0 : -1}
                style={placeOf(index)}
                onClick={() => onChoose(day.date === chosen ? undefined : day.date)}
                onKeyDown={moveFrom(index)}
              />
            );
          })}
        </div>
      </div>
      <p>
        <span className="spacer">Days in {tz}. Choose one to list its events.</span>
        Less
        {LEVELS.map((level) => (
          <i key={level} data-level={level} />
        ))}
        More
      </p>
    </div>
  );
}

/** Gives a count its shade: 0 for none, else its quarter among the active days, so that one busy day doesn't pale the rest. */
function quartiles(days: CalendarDay[]): (count: number) => number {
  const counts = days.flatMap(({ count }) => count || []).sort((a, b) => a - b);
  const bounds = [0, ...[1, 2, 3].map((quarter) => counts[Math.floor(((counts.length - 1) * quarter) / 4)] ?? 0)];
  return (count) => bounds.filter((bound) => count > bound).length;
}
