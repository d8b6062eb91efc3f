// What the activity pages ask about, under the same names in their URLs as in the API's.

import { changeParams, type ParamChanges, type Params } from "../../lib/params";
import { last } from "../../lib/timeWindow";
import { href, useParams } from "../../state/location";
import { useZone } from "../../state/preferences";
import { useTimeWindow } from "../../state/search";

/** These follow the reader from one activity page to the next. */
const CARRIED = ["group", "project", "user", "from", "to"];

export const WINDOW_PRESETS = ["7d", "30d", "90d", "180d", "365d"].map(last);

/** Those of the URL's parameters that have one of these names. */
export function useNamedParams(...names: string[]): Params {
  return useParams().filter(([name]) => names.includes(name));
}

/** The group or project, as someone may see it, over a window. */
export function useScope() {
  const [window, setWindow] = useTimeWindow(last("90d"));
  const params: Params = [...useNamedParams("group", "project", "viewer"), ...Object.entries({ ...window })];
  return { window, setWindow, params };
}

/** The name of the zone in which the reader's days begin. */
export function useZoneName(): string {
  return useZone() === "utc" ? "UTC" : Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Makes addresses of activity pages. */
export function useActivityHref(): (path: string, changes?: ParamChanges) => string {
  const carried = useNamedParams(...CARRIED);
  return (path, changes = {}) => href(path, changeParams(carried, changes));
}
