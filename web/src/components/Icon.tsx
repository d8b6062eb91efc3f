// Strokes on a grid of 16.
const PATHS = {
  alert: "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5M8 5v3.5M8 11v.01",
  bell: "M4 7a4 4 0 0 1 8 0c0 3 1.25 4.25 1.25 4.25H2.75S4 10 4 7M6.75 13.5h2.5",
  check: "m3 8.5 3.5 3.5L13 4.5",
  clock: "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5M8 4.5V8l2.25 1.5",
  close: "m4 4 8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  down: "m4 6 4 4 4-4",
  download: "M8 2.5v8M5 7.5l3 3 3-3M2.5 10.5v3h11v-3",
  exclude: "M8 2.25a5.75 5.75 0 1 0 0 11.5 5.75 5.75 0 0 0 0-11.5M5.5 8h5",
  filter: "M2 4h12M4.5 8h7M6.5 12h3",
  fold: "m4.5 2.5 3.5 3.5 3.5-3.5M4.5 13.5 8 10l3.5 3.5",
  folder: "M1.75 3.25h4.5L8 5h6.25v7.75H1.75z",
  inbox: "M1.75 9 4 3h8l2.25 6v4H1.75zM1.75 9H5.5l1 1.5h3l1-1.5h3.75",
  keyboard: "M1.5 4h13v8h-13zM4.5 6.75v.01M8 6.75v.01M11.5 6.75v.01M5.5 9.5h5",
  left: "m10 4-4 4 4 4",
  moon: "M13.5 9.5a5.75 5.75 0 1 1-7-7 5 5 0 0 0 7 7",
  path: "M2 3.5h4V8h4v4.5h4",
  person: "M8 2.25a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5M2.75 13.75a5.25 3.75 0 0 1 10.5 0",
  refresh: "M13.5 8a5.5 5.5 0 1 1-1.9-4.15L13.5 5.5M13.5 2v3.5H10",
  right: "m6 4 4 4-4 4",
  search: "M7 2.25a4.75 4.75 0 1 0 0 9.5 4.75 4.75 0 0 0 0-9.5M10.5 10.5 14 14",
  signOut: "M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3",
  sort: "M8 3v10M4.5 9.5 8 13l3.5-3.5",
  sun: "M8 5.25a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  unfold: "M4.5 6 8 2.5 11.5 6M4.5 10 8 13.5l3.5-3.5",
  up: "m4 10 4-4 4 4",
  upload: "M8 10.5v-8M5 5.5l3-3 3 3M2.5 10.5v3h11v-3",
  warning: "M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01",
  zoomIn: "M7 2.25a4.75 4.75 0 1 0 0 9.5 4.75 4.75 0 0 0 0-9.5M10.5 10.5 14 14M5 7h4M7 5v4",
  zoomOut: "M7 2.25a4.75 4.75 0 1 0 0 9.5 4.75 4.75 0 0 0 0-9.5M10.5 10.5 14 14M5 7h4",
};

export type IconName = keyof typeof PATHS;

/** Decoration only: whatever holds it carries the name. */
export function Icon({ name, size = 14 }: { name: IconName; size?: number }) {
  return (
    <svg
      viewBox="0 0 16 16"
      width={size}
      height={size}
      fill="none"
      stroke="currentColor"
      strokeWidth={size > 16 ? 1.1 : 1.5}
      strokeLinecap="round"
      strokeLinejoin="round"
      style={{ flex: "none" }}
      aria-hidden
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
