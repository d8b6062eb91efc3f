// The rules of the source tree, as docs/architecture.md gives them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));
const MOST_FILES = 32;

/** From the top. A folder includes itself and those of later rows. */
const LAYERS = [
  ["cli"],
  ["app"],
  ["api"],
  ["net"],
  ["alerts", "erasure", "settling", "sync", "team", "demo"],
  ["client", "traces", "errors", "logs", "activity", "access"],
  ["ingest"],
  ["store"],
  ["query"],
  ["engine", "formats"],
  ["model"],
  ["base"],
];
const SUBJECTS = ["traces", "errors", "logs", "activity", "erasure"];

const files = readdirSync(SOURCE, { recursive: true })
  .filter((path) => /\.(cc|h)$/.test(path))
  .map((path) => ({ path, folder: path.split("/")[0], text: readFileSync(join(SOURCE, path), "utf8") }));
const includes = files.flatMap(({ path, folder, text }) =>
  [...text.matchAll(/^#include "(\w+)\//gm)].map(([, target]) => ({ path, folder, target })),
);
const layerOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));

it("every folder has a layer, and includes point down", () => {
  assert.deepEqual(
    files.filter(({ folder }) => layerOf(folder) < 0).map(({ path }) => path),
    [],
  );
  assert.deepEqual(
    includes.filter(({ folder, target }) => folder !== target && layerOf(target) <= layerOf(folder)),
    [],
  );
});

it("the transport knows no subject", () => {
  assert.deepEqual(
    includes.filter(({ folder, target }) => folder === "net" && SUBJECTS.includes(target)),
    [],
  );
});

it("only the layout names the span tables", () => {
  const naming = files.filter(({ text }) => /store::kSpans\b|FROM (spans|span_rows)\b/.test(text));
  assert.deepEqual(
    naming.map(({ path }) => path).filter((path) => !/^(traces\/layout\/|store\/tables\.)/.test(path)),
    [],
  );
});

it(`no folder has more than ${MOST_FILES} files`, () => {
  const counts = {};
  for (const { path } of files) counts[dirname(path)] = (counts[dirname(path)] ?? 0) + 1;
  assert.deepEqual(
    Object.entries(counts).filter(([, count]) => count > MOST_FILES),
    [],
  );
});
