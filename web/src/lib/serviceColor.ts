// No red among them: that is for errors.
const PALETTE = [
  "#4c7fe8",
  "#1fa79a",
  "#d9992b",
  "#9569e0",
  "#57a846",
  "#d668b4",
  "#35a9d9",
  "#a67c55",
  "#a3a832",
  "#7686a3",
  "#e08145",
  "#6660c9",
];

const assigned = new Map<string, string>();

/** The name picks the colour, so it is mostly the same on each visit. While free colours last, no two services share one. */
export function serviceColor(service: string): string {
  let color = assigned.get(service);
  if (color === undefined) {
    const first = hash(service) % PALETTE.length;
    const choices = [...PALETTE.slice(first), ...PALETTE.slice(0, first)];
    const taken = new Set(assigned.size < PALETTE.length ? assigned.values() : []);
    color = choices.find((choice) => !taken.has(choice)) ?? "gray";
    assigned.set(service, color);
  }
  return color;
}

function hash(text: string): number {
  let value = 0;
  for (let i = 0; i < text.length; i++) value = (Math.imul(value, 31) + text.charCodeAt(i)) >>> 0;
  return value;
}
