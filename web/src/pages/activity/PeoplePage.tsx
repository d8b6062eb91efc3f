import "./PeoplePage.css";

import { useReply } from "../../api/queries";
import { ExportButton } from "../../components/ExportButton";
import { IconButton } from "../../components/IconButton";
import { Link } from "../../components/Link";
import { Notice } from "../../components/Notice";
import { QueryMeta } from "../../components/QueryMeta";
import { tableOf } from "../../lib/csv";
import { plural } from "../../lib/format";
import { sum } from "../../lib/math";
import type { Params } from "../../lib/params";
import { addDays, formatDay, isDate, startOfDay, toWallClock } from "../../lib/time";
import { setParams, useParam } from "../../state/location";
import { useZone } from "../../state/preferences";
import { Calendar } from "./Calendar";
import { Feed } from "./Feed";
import { Frame } from "./Frame";
import { PersonPicker, userReference } from "./Picker";
import { useActivityHref, useNamedParams, useZoneName } from "./scope";
import type { ActivityMeta, CalendarDay, Users } from "./types";

const YEAR_DAYS = 365;
const DIRECTORY_LIMIT = 120;

export function PeoplePage() {
  return useParam("user") ? <Person /> : <Directory />;
}

function Directory() {
  const query = useReply<Users>("activity/users", [...useNamedParams("viewer"), ["limit", String(DIRECTORY_LIMIT)]]);
  const hrefOf = useActivityHref();
  return (
    <Frame view="People" query={query} controls={<PersonPicker />}>
      {({ users }) =>
        users.length === 0 ? (
          <Notice icon="person" title="No people to list">
            Open a person from the table of contributions.
          </Notice>
        ) : (
          <ul className="people" aria-label="People">
            {users.map(({ id, username, name }) => (
              <li key={id}>
                <Link href={hrefOf("/activity/people", { user: userReference(id, username) })}>
                  <span className="result-name truncate">{name || username}</span>
                  <span className="muted truncate">@{username}</span>
                </Link>
              </li>
            ))}
            {users.length === DIRECTORY_LIMIT && <li className="muted">Search above to find the others.</li>}
          </ul>
        )
      }
    </Frame>
  );
}

/** A date in the URL, or undefined where it holds none. */
function useDateParam(name: string): string | undefined {
  const date = useParam(name) ?? "";
  return isDate(date) ? date : undefined;
}

/** One person's year and events. `until` is the calendar's last day, and `day` the one whose events are listed. */
function Person() {
  const zone = useZone();
  const person = useNamedParams("user", "viewer");
  const until = useDateParam("until");
  const day = useDateParam("day");
  const endOf = (date: string | undefined): Params => (date ? [["to", startOfDay(addDays(date, 1), zone)]] : []);
  const tz = useZoneName();
  const query = useReply<{ days: CalendarDay[]; meta: ActivityMeta }>("activity/calendar", [
    ...person,
    ...endOf(until),
    ["tz", tz],
  ]);
  const feedWindow: Params = day ? [["from", startOfDay(day, zone)], ...endOf(day)] : endOf(until);

  const moveYears = (years: number) => {
    const today = toWallClock(Date.now(), zone).slice(0, 10);
    const end = addDays(until ?? today, years * YEAR_DAYS);
    setParams({ until: end < today ? end : null, day: null });
  };
  return (
    <Frame view="People" query={query} controls={<PersonPicker />}>
      {({ days, meta }) => (
        <>
          <section aria-label="Calendar" aria-busy={query.isPlaceholderData}>
            <div className="toolbar activity-heading">
              <h2>
                {plural(sum(days.map(({ count }) => count)), "contribution")} in the{" "}
                {until ? `year to ${formatDay(until)}` : "last year"}
              </h2>
              <IconButton className="quiet small" icon="left" label="Earlier year" onClick={() => moveYears(-1)} />
              <IconButton
                className="quiet small"
                icon="right"
                label="Later year"
                disabled={!until}
                onClick={() => moveYears(1)}
              />
              <span className="spacer" />
              <QueryMeta meta={meta} />
              <ExportButton subject="calendar" table={() => tableOf(["date", "count"], days)} />
            </div>
            <Calendar days={days} tz={tz} chosen={day} onChoose={(date) => setParams({ day: date ?? null })} />
          </section>
          <Feed params={[...person, ...feedWindow]} day={day} />
        </>
      )}
    </Frame>
  );
}
