// Numbers as the pages write them. One locale throughout, since durations are typed back in as filters.

const exact = new Intl.NumberFormat("en-US");
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

const LONG_UNITS = [
  { name: "d", ns: 86_400e9 },
  { name: "h", ns: 3600e9 },
  { name: "min", ns: 60e9 },
] as const;
const SHORT_UNITS = [
  { name: "s", ns: 1e9 },
  { name: "ms", ns: 1e6 },
  { name: "µs", ns: 1e3 },
] as const;
const NANOSECOND = { name: "ns", ns: 1 } as const;

export function formatCount(count: number): string {
  return exact.format(count);
}

/** 9,999, then 10K. */
export function formatCompact(count: number): string {
  return (count < 10_000 ? exact : compact).format(count);
}

/** "1 span", "2,000 spans". */
export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const amount = bytes / 1024 ** power;
  return `${amount >= 100 ? Math.round(amount) : Number(amount.toPrecision(3))} ${units[power] ?? ""}`;
}

export function formatPercent(part: number, whole: number): string {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return `${percent >= 10 ? Math.round(percent) : Number(percent.toPrecision(2))}%`;
}

/** To `digits` significant digits; from a minute up, by default, in two units. */
export function formatDuration(ns: number, digits = 3): string {
  if (ns < 0) return `−${formatDuration(-ns, digits)}`;
  if (ns === 0) return "0";
  const rounded = Number(ns.toPrecision(digits));
  if (rounded >= 60e9 && digits <= 3) return formatLongDuration(Math.round(ns / 1e9));
  const unit = unitOf(rounded);
  return `${Number((rounded / unit.ns).toPrecision(digits))} ${unit.name}`;
}

/** In one unit, for an axis: "1.5 h". */
export function formatBriefDuration(ns: number): string {
  const unit = LONG_UNITS.find((long) => ns >= long.ns);
  return unit ? `${Number((ns / unit.ns).toPrecision(3))} ${unit.name}` : formatDuration(ns);
}

/** A duration as a filter takes it, rounded down so that a floor taken from a span still matches that span. */
export function toDurationFloor(ns: number): string {
  const grain = 10 ** Math.max(0, String(Math.floor(ns)).length - 3);
  const floor = Math.floor(ns / grain) * grain;
  const unit = unitOf(floor);
  return `${floor / unit.ns}${unit.name.replace("µ", "u")}`;
}

function unitOf(ns: number) {
  return SHORT_UNITS.find((unit) => ns >= unit.ns) ?? NANOSECOND;
}

function formatLongDuration(seconds: number): string {
  const pair = (large: number, largeName: string, small: number, smallName: string) =>
    `${Math.floor(large)} ${largeName}` + (small >= 1 ? ` ${Math.floor(small)} ${smallName}` : "");
  if (seconds < 3600) return pair(seconds / 60, "min", seconds % 60, "s");
  if (seconds < 86_400) return pair(seconds / 3600, "h", (seconds % 3600) / 60, "min");
  return pair(seconds / 86_400, "d", (seconds % 86_400) / 3600, "h");
}

const COLOUR_CODE = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*[A-Za-z]`, "g");

/** Without a terminal's colour codes. */
export function plainText(text: string): string {
  return text.replace(COLOUR_CODE, "");
}
