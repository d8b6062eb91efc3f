// Prints figures as rows of Markdown tables as soon as they are known, and keeps them for a JSON file.

import { writeFileSync } from "node:fs";

/** Three significant digits. */
const rounded = (number) => Number(number.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 6 });

const describe = (value, unit) =>
  typeof value === "number"
    ? `${rounded(value)} ${unit}`
    : `${rounded(value.p50)} / ${rounded(value.p95)} / ${rounded(value.cold)} ms (p50 / p95 / cold)`;

export class Report {
  figures = [];

  constructor(hardware) {
    this.hardware = hardware;
    console.log(`On ${hardware}.`);
  }

  begin(benchmark, about) {
    this.benchmark = benchmark;
    console.log(`\n## ${benchmark}: ${about}\n\n| measure | figure | target |\n|---|---|---|`);
  }

  /** `value` is a number of `unit`, or what `timeCalls` gave. `target` is `{atLeast}` or `{atMost}`, for a number. */
  add(measure, value, unit = "", { atLeast, atMost } = {}) {
    const bound = atLeast ?? atMost;
    const met = atLeast === undefined ? value <= atMost : value >= atLeast;
    const target = bound === undefined ? "" : `${atLeast ? "≥" : "≤"} ${rounded(bound)}: ${met ? "met" : "missed"}`;
    this.figures.push({ benchmark: this.benchmark, measure, value, unit, atLeast, atMost });
    console.log(`| ${measure} | ${describe(value, unit)} | ${target} |`);
  }

  /** Adds a baseline's times for a measure, and how much faster ours are. */
  compare(measure, ours, baseline, theirs, atLeast) {
    this.add(`${measure} on ${baseline}`, theirs);
    this.add(`${measure} against ${baseline}`, theirs.p50 / ours.p50, "times as fast", { atLeast });
  }

  save(file) {
    writeFileSync(file, JSON.stringify({ hardware: this.hardware, figures: this.figures }, null, 2));
  }
}
