// Runs the benchmarks that it is given by name, and prints their figures as Markdown.
//
// A benchmark is a file NAME.bench.js that exports:
//   about       one line for --help
//   usual       true if it belongs to the run without names, which must take under 10 minutes
//   onlyByName  true if --large leaves it out, since it needs another program
//   run         async ({scale, report, serve, options}) => void
// It multiplies its sizes by `scale`, starts servers with `serve`, and hands figures to `report` (support/report.js).

import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { startServer } from "../tests/support/server.js";
import { Report } from "./support/report.js";

const USAGE = `usage: scripts/bench [NAME...] [OPTION...]

  --large            also run those that take long
  --scale F          multiply every size by F
  --serve-flag=FLAG  pass a flag to \`spanfold serve\`; repeatable
  --release FILE     the program of the last release, to upgrade from
  --json FILE        write the figures there too
  --peer-url URL     the server to compare with, whose store is empty: its address,
  --peer-otlp URL      the address before /v1/traces, for Tempo,
  --peer-pid PID       its process
  --peer-data DIR      and its folder
`;

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    help: { type: "boolean" },
    large: { type: "boolean" },
    scale: { type: "string", default: "1" },
    "serve-flag": { type: "string", multiple: true, default: [] },
    ...Object.fromEntries(
      ["json", "release", "peer-url", "peer-otlp", "peer-pid", "peer-data"].map((name) => [name, { type: "string" }]),
    ),
  },
});

const benchmarks = new Map();
for (const file of readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".bench.js"))) {
  benchmarks.set(file.split(".")[0], await import(`./${file}`));
}

if (options.help || !names.every((name) => benchmarks.has(name))) {
  console.log(USAGE);
  for (const [name, { about, usual }] of benchmarks)
    console.log(`  ${name.padEnd(10)} ${about}${usual ? "" : " (large)"}`);
  process.exit(options.help ? 0 : 2);
}

const serve = ({ args = [], ...rest } = {}) => startServer({ args: [...args, ...options["serve-flag"]], ...rest });
const report = new Report(`${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
for (const [name, benchmark] of benchmarks) {
  if (names.length ? !names.includes(name) : !benchmark.usual && (!options.large || benchmark.onlyByName)) continue;
  report.begin(name, benchmark.about);
  await benchmark.run({ scale: Number(options.scale), report, serve, options });
  if (options.json) report.save(options.json);
}
process.exit();
