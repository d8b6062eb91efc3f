import { toParams, type Filter, type FilterSchema } from "../../lib/filters";
import { plainText } from "../../lib/format";
import type { Params } from "../../lib/params";
import { last, type TimeWindow } from "../../lib/timeWindow";
import { href } from "../../state/location";
import { useFilters, useSearchParams, useTimeWindow, type Filters } from "../../state/search";

const ERROR_FILTERS: FilterSchema = {
  words: { key: "q", operator: "=" },
  takesMessages: true,
  suggestRoute: "errors/suggest",
  keys: {
    q: { hint: "Words in the type, message or stack", spaced: true, examples: [] },
    service: { hint: "Service name" },
    type: { hint: "Exception type" },
    env: { hint: "Deployment environment" },
    version: { hint: "Service version or release" },
    browser: { hint: "Browser family", spaced: true, endsAt: /\s+(?![A-Z(]|iOS)/ },
    url: { hint: "URL without its query" },
    user: { hint: "User id" },
    source: { hint: "How it was reported", examples: ["span_event", "span_status", "log", "sentry"] },
    state: { hint: "The group's state", examples: ["open", "regressed", "resolved", "ignored", "all"] },
    first_version: { hint: "Groups that were new in a version" },
    assignee: { hint: "Whose groups", spaced: true, examples: [] },
    origin: { hint: "Errors that no other has caused", single: true, examples: ["true", "false"] },
    echo: { hint: "Also failed spans that repeat an error", single: true, examples: ["true"] },
    fingerprint: { hint: "One group", examples: [] },
    trace_id: { hint: "Errors of one trace", examples: [] },
    span_id: { hint: "Errors of one span", examples: [] },
  },
};

/** The question that the URL of either errors page asks. */
export interface Search {
  filters: Filters;
  window: TimeWindow;
  setWindow: (window: TimeWindow) => void;
  params: Params;
}

export function useSearch(): Search {
  const filters = useFilters(ERROR_FILTERS);
  const [window, setWindow] = useTimeWindow(last("24h"));
  const params = useSearchParams()(
    filters.all.filter(({ key, value }) => key !== "state" || value !== "all"),
    window,
  );
  return { filters, window, setWindow, params };
}

export function titleOf({ type, message }: { type: string; message: string }): string {
  return message ? `${type}: ${plainText(message)}` : type;
}

export function isOnEvents({ key }: Filter): boolean {
  return !["state", "first_version", "assignee"].includes(key);
}

/** Without the filters on groups, which a change of state would turn against its events. */
export function groupHref(fingerprint: string, filters: Filter[], window: TimeWindow): string {
  return href(`/errors/${fingerprint}`, [...toParams(filters.filter(isOnEvents)), ...Object.entries({ ...window })]);
}
