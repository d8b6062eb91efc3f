import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { scratchFolder, startServer } from "../support/server.js";

const RULES = `rules:
  slow checkout:
    on: spans
    filters: ['{ name = "POST /checkout" }', entry=true]
    measure: p95
    above: 300ms
  failing: { on: spans, measure: error_rate, above: 0.05, labels: { team: "007" } }
  new: { on: new_error }
`;

let server;
before(async () => (server = await startServer()));
after(() => server?.stop());

function tryToApply(content, ...flags) {
  const path = join(scratchFolder(), "alerts.yml");
  writeFileSync(path, content);
  return server.cli(["alerts", "apply", path, ...flags]);
}

async function apply(content, ...flags) {
  const { code, stderr } = await tryToApply(content, ...flags);
  assert.equal(code, 0, stderr);
}

const rules = async () => (await server.api.get("alerts/rules")).rules;

it("an export, or the file as Windows saves it, changes nothing", async () => {
  await apply(RULES);
  const stored = await rules();
  assert.deepEqual(
    stored.map(({ name, above }) => [name, above]),
    [
      ["failing", 0.05],
      ["new", undefined],
      ["slow checkout", "300ms"],
    ],
  );
  for (const content of [(await server.cli(["alerts", "export"])).stdout, `\ufeff${RULES.replaceAll("\n", "\r\n")}`]) {
    await apply(content, "--prune");
    assert.deepEqual(await rules(), stored);
  }
});

it("a file with faults names each line, and stores nothing", async () => {
  await apply(RULES);
  const stored = await rules();
  const { stderr } = await tryToApply(RULES.replace("300ms", "300").replace("0.05", "5"), "--prune");
  assert.match(stderr, /line 6: `above`.*line 7: `above`/s);
  assert.match((await tryToApply(`${RULES}  new: { on: regression }`)).stderr, /line 9: .new. is given twice/);
  assert.notEqual((await tryToApply("", "--prune")).code, 0);
  assert.deepEqual(await rules(), stored);
});

it("only --prune deletes", async () => {
  await apply(RULES);
  const one = "rules: { new: { on: new_error } }";
  await apply(one);
  await apply(one, "--prune", "--dry-run");
  assert.equal((await rules()).length, 3);
  await apply(one, "--prune");
  assert.equal((await rules()).length, 1);
});
