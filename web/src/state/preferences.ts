// What belongs to the reader rather than to a view, and so is remembered by the browser.

import type { Zone } from "../lib/time";
import { setParams, useParam } from "./location";
import { recall, remember } from "./storage";
import { createStore, useStore } from "./store";

export type Theme = "light" | "dark";

const systemDark = window.matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (systemDark.matches ? "dark" : "light");
const theme = createStore<Theme>("light");
const defaultZone = createStore<Zone>(recall("tz") === "utc" ? "utc" : "local");

function applyTheme(chosen: string | null): void {
  const next = chosen === "light" || chosen === "dark" ? chosen : systemTheme();
  document.documentElement.dataset.theme = next;
  theme.set(next);
}

applyTheme(recall("theme"));
systemDark.addEventListener("change", () => {
  applyTheme(recall("theme"));
});

export function useTheme(): Theme {
  return useStore(theme);
}

/** Choosing the system's own theme goes back to following the system. */
export function setTheme(next: Theme): void {
  remember("theme", next === systemTheme() ? "system" : next);
  applyTheme(next);
}

/** A link's `tz` wins, so that two people who share one read the same clock times. */
export function useZone(): Zone {
  const linked = useParam("tz");
  const fallback = useStore(defaultZone);
  return linked === "utc" || linked === "local" ? linked : fallback;
}

export function setZone(zone: Zone): void {
  remember("tz", zone);
  defaultZone.set(zone);
  setParams({ tz: zone === "utc" ? zone : null }, { replace: true });
}
