// Draws every "times as fast" figure of `scripts/bench --json FILE` runs as a bar: node bench/plot.js FILE... > plot.svg

import { readFileSync } from "node:fs";

const [LABELS, BARS, MARGIN, ROW] = [430, 400, 60, 22];
const TICKS = [0.01, 0.1, 1, 10, 100, 1000];

const figures = process.argv
  .slice(2)
  .flatMap((file) => JSON.parse(readFileSync(file, "utf8")).figures)
  .filter(({ unit }) => unit === "times as fast");

const xOf = (ratio) => Math.round(LABELS + (BARS * Math.log(ratio / TICKS[0])) / Math.log(TICKS.at(-1) / TICKS[0]));
const bottom = ROW * (figures.length + 1.5);
const text = (x, y, anchor, content) => `<text x="${x}" y="${y}" text-anchor="${anchor}">${content}</text>`;

const axis = TICKS.flatMap((tick) => [
  `<path d="M${xOf(tick)} ${ROW * 1.5}V${bottom}" stroke="${tick === 1 ? "#555" : "#ddd"}"/>`,
  text(xOf(tick), bottom + ROW * 0.75, "middle", `${tick}×`),
]);

const bars = figures.flatMap(({ measure, value }, row) => {
  const y = ROW * (row + 2);
  const [left, right] = [xOf(1), xOf(value)].sort((a, b) => a - b);
  return [
    text(LABELS - 10, y + 4, "end", measure.replaceAll("`", "")),
    `<path d="M${left} ${y}H${right}" stroke-width="14" stroke="${value < 1 ? "#c2410c" : "#3b5bdb"}"/>`,
    text(right + 5, y + 4, "start", `${Number(value.toPrecision(2)).toLocaleString("en-US")}×`),
  ];
});

const size = `width="${LABELS + BARS + MARGIN}" height="${bottom + ROW * 1.25}"`;
console.log(`<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">
<rect ${size} fill="#fff"/>
${[text(xOf(10), ROW, "middle", "Spanfold is so many times as fast"), ...axis, ...bars].join("\n")}
</svg>`);
