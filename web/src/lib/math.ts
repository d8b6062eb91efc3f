export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** A fraction as a CSS length. */
export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(3)}%`;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The first item with the greatest measure. Math.max(...items) would overflow the stack on a large trace. */
export function maxBy<Item>(items: readonly Item[], measure: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  for (const item of items) if (best === undefined || measure(item) > measure(best)) best = item;
  return best;
}
