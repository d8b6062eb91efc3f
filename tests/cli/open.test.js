import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, it } from "node:test";
import { traceId } from "../support/otlp.js";
import { launch, run, scratchFolder, until } from "../support/server.js";
import { fileOf, JAEGER_FILE } from "./fixtures.js";

describe("spanfold open", () => {
  for (const signal of ["SIGINT", "SIGKILL"]) {
    it(`shows a trace, and leaves nothing behind after ${signal}`, async () => {
      const folder = scratchFolder();
      const { child, output, exited } = launch(["open", JAEGER_FILE], { cwd: folder, env: { TMPDIR: folder } });
      const link = new URL((await until(() => /^Open (\S+)\n/m.exec(output.stdout)))[1]);
      assert.equal(link.pathname, `/trace/${traceId(0xb01)}`);
      assert.equal((await (await fetch(`${link.origin}/api/v1/traces/b01`)).json()).spans.length, 2);
      child.kill(signal);
      assert.equal((await exited).code, signal === "SIGINT" ? 0 : null);
      assert.deepEqual(readdirSync(folder), []);
    });
  }

  it("fails when there is nothing to show", async () => {
    const { code, stderr } = await run(["open", fileOf("hello")]);
    assert.equal(code, 1);
    assert.match(stderr, /not OTLP[^]*nothing to show/);
  });
});
