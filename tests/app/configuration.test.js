import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { ANY_PORTS, run, scratchFolder, startServer } from "../support/server.js";

const TOKEN = "sixteen-or-more-characters";

function fileOf(text) {
  const path = join(scratchFolder(), "spanfold.yaml");
  writeFileSync(path, text);
  return path;
}

describe("the configuration", () => {
  it("comes from flags, then the environment, then a file as Windows saves it", async () => {
    const lines = [
      "\ufeff# Ours",
      `admin_token: ${TOKEN}`,
      "max-memory: 600MiB",
      "ingest-limit: 1",
      "cors-origin:",
      "  - https://a.example",
      "  - https://b.example",
      "listen: nowhere",
    ];
    const env = {
      SPANFOLD_CONFIG: fileOf(lines.join("\r\n")),
      SPANFOLD_MAX_MEMORY: "1GiB",
      SPANFOLD_INGEST_LIMIT: "1",
    };
    const { api, stop } = await startServer({ args: ["--ingest-limit", "1GB"], env, token: TOKEN });
    assert.equal(await api.metric("spanfold_memory_limit_bytes"), 2 ** 30);
    assert.equal((await api.as({ token: undefined }).request("GET", "traces")).status, 401);
    await api.expect("OPTIONS", "/v1/traces", { headers: { Origin: "https://b.example" } });
    for (const trace of [1, 2]) await api.send([{ trace }]);
    await stop();
  });

  it("is refused with its cause, before the store or a port is opened", async () => {
    // The store can't be created either, so no mistake here ever opens a port.
    const data = join(fileOf(""), "data");
    for (const [args, cause] of [
      [["--listen", "0.0.0.0:0"], /anyone who reaches 0.0.0.0.*--admin-token.*--no-auth/],
      [["--grpc-listen", "[::]:0"], /anyone who reaches \[::\]/],
      [["--listen", ":0", "--config", fileOf("no-auth: false")], /anyone who reaches/],
      [["--admin-token", TOKEN, "--listen", "0.0.0.0:0"], /in the clear: .*--tls-cert.*--no-tls/],
      [["--admin-token", TOKEN, "--grpc-listen", "0.0.0.0:0"], /in the clear: .*--tls-cert.*--no-tls/],
      [["--listen", "4318"], /--listen.*HOST:PORT/],
      [["--admin-token", "secret"], /--admin-token needs 16/],
      [["--admin-token", TOKEN, "--no-auth"], /not both/],
      [["--metrics-token", TOKEN], /needs an --admin-token/],
      [["--tls-cert", "certificate.pem"], /--tls-cert and --tls-key together/],
      [["--max-memory", "2"], /--max-memory must be at least/],
      [["--retention", "30"], /--retention.*unit/],
      [["--config", fileOf("retension: 3d")], /retension.*not a flag/],
      [["--config", fileOf("retention: 3d\nretention: 4d")], /line 2.*twice/],
      [["--config", fileOf("retention: 3d\n---\nmax-disk: 1GiB")], /line 3.*second document/],
      [["--config", fileOf(", retention: 3d")], /line 1, column 1.*comma/],
      [["--config", fileOf("{ retention: 3d }, { max-disk: 1GiB }")], /line 1, column 18.*comma/],
      [["--config", fileOf("# Ours\rretension: 3d\r")], /retension.*not a flag/],
      [["--config", fileOf("retention = 3d")], /line 1.*`retention: 14d`/],
    ]) {
      const { code, stderr } = await run(["serve", "--data", data, ...ANY_PORTS, ...args]);
      assert.equal(code, 2, stderr);
      assert.match(stderr, cause);
    }
  });

  it("is documented flag for flag", async () => {
    const manual = readFileSync(new URL("../../docs/configuration.md", import.meta.url), "utf8");
    const flags = (await run(["serve", "--help"])).stdout.match(/(?<=^ +)--[a-z-]+/gm);
    assert.ok(flags.includes("--data"));
    assert.deepEqual(
      flags.filter((flag) => !manual.includes(`| \`${flag}`)),
      [],
    );
  });
});
