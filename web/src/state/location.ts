// The URL is the state of every page. Components read it from here and change it by navigating.

import { useMemo } from "react";
import { changeParams, formatQuery, type ParamChanges, type Params } from "../lib/params";
import { createStore, useStore } from "./store";

/** These follow the reader from page to page. */
const STICKY_PARAMS = ["tenant", "tz", "viewer"];

/** Browsers drop or refuse history calls that come as fast as a held arrow key sends them. */
const REPLACE_INTERVAL_MS = 150;

export interface NavigateOptions {
  /** For small steps, such as moving a selection, that Back shouldn't have to walk through. */
  replace?: boolean;
}

const current = createStore(new URL(window.location.href));
let throughHistory = false;
let replaceTimer: number | undefined;
/** The parameters with which each path was last left. */
const leftWith = new Map<string, Params>();

window.addEventListener("popstate", () => {
  throughHistory = true;
  current.set(new URL(window.location.href));
});

export function useLocation(): URL {
  return useStore(current);
}

export function useParams(): Params {
  const { searchParams } = useLocation();
  return useMemo(() => [...searchParams], [searchParams]);
}

export function useParam(name: string): string | null {
  return useLocation().searchParams.get(name);
}

/** A parameter with a fixed set of values, of which the first is the default and stays out of the URL. */
export function useChoice<const Choice extends string>(
  name: string,
  choices: readonly [Choice, ...Choice[]],
): [Choice, (choice: Choice) => void] {
  const value = useParam(name);
  const choose = (choice: Choice) => {
    setParams({ [name]: choice === choices[0] ? null : choice });
  };
  return [choices.find((choice) => choice === value) ?? choices[0], choose];
}

/** Whether Back or Forward led to the present URL. */
export function cameThroughHistory(): boolean {
  return throughHistory;
}

/** The address of another page. */
export function href(path: string, params: Params = []): string {
  const sticky = [...current.get().searchParams].filter(([name]) => STICKY_PARAMS.includes(name));
  return path + formatQuery([...params, ...sticky]);
}

export function wasVisited(path: string): boolean {
  return leftWith.has(path);
}

/** The address of a page as the reader last left it. */
export function lastHref(path: string): string {
  return href(
    path,
    leftWith.get(path)?.filter(([name]) => !STICKY_PARAMS.includes(name)),
  );
}

export function navigate(to: string, { replace = false }: NavigateOptions = {}): void {
  const url = new URL(to, current.get());
  if (url.href === current.get().href) return;
  if (!replace) {
    leftWith.set(current.get().pathname, [...current.get().searchParams]);
    syncAddressBar();
    window.history.pushState(null, "", url);
  }
  throughHistory = false;
  current.set(url);
  if (replace && replaceTimer === undefined) syncAtIntervals();
}

export function updateParams(update: (params: Params) => Params, options?: NavigateOptions): void {
  const { pathname, searchParams } = current.get();
  navigate(pathname + formatQuery(update([...searchParams])), options);
}

export function setParams(changes: ParamChanges, options?: NavigateOptions): void {
  updateParams((params) => changeParams(params, changes), options);
}

function syncAtIntervals(): void {
  replaceTimer = syncAddressBar() ? window.setTimeout(syncAtIntervals, REPLACE_INTERVAL_MS) : undefined;
}

/** Returns whether it was behind. */
function syncAddressBar(): boolean {
  const behind = window.location.href !== current.get().href;
  if (behind) window.history.replaceState(null, "", current.get());
  return behind;
}
