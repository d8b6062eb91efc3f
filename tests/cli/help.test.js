import assert from "node:assert/strict";
import { it } from "node:test";
import { run } from "../support/server.js";

/** The --help of a command and of all those under it, by their words. */
async function helpsUnder(command) {
  const { code, stdout } = await run([...command.split(" ").slice(1), "--help"]);
  assert.equal(code, 0, command);
  const names = /^Commands:\n((?: .*\n)+)/m.exec(stdout)?.[1].match(/(?<=^ {2})\S+/gm) ?? [];
  const below = await Promise.all(names.map((name) => helpsUnder(`${command} ${name}`)));
  return Object.assign({ [command]: stdout }, ...below);
}

it("every command's --help has an example of it, whose flags exist", async () => {
  const helps = await helpsUnder("spanfold");
  assert.ok(helps["spanfold sync run"]);
  for (const [command, help] of Object.entries(helps)) {
    const calls = /^Example:\n((?: .*\n)+)/m.exec(help)?.[1].match(/\bspanfold(?: [^|\n]*|$)/gm) ?? [];
    assert.ok(
      calls.some((call) => `${call} `.startsWith(`${command} `)),
      `${command} has no example`,
    );
    for (const call of calls) {
      const called = Object.keys(helps).findLast((words) => `${call} `.startsWith(`${words} `));
      for (const flag of call.match(/(?<= )--[\w-]+/g) ?? [])
        assert.match(helps[called], new RegExp(`^ +${flag}\\s`, "m"), call);
    }
  }
});
