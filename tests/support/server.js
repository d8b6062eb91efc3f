// Runs the built program: a server on a scratch store, and the commands.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Api } from "./api.js";
import { storeEnvironment } from "./clickhouse.js";

export const PROGRAM = process.env.TEST_PROGRAM ?? fileURLToPath(new URL("../../build/spanfold", import.meta.url));

/** Long enough for a busy machine. It bounds a failure, and measures nothing. */
const TIMEOUT_MS = 120_000;

const leftovers = { processes: new Set(), folders: [] };
process.on("exit", () => {
  for (const child of leftovers.processes) child.kill("SIGKILL");
  for (const folder of leftovers.folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** An empty folder that is removed when the tests end. */
export function scratchFolder() {
  leftovers.folders.push(mkdtempSync(join(tmpdir(), "spanfold-test-")));
  return leftovers.folders.at(-1);
}

/**
 * Starts the program, under the command `prefix` if given. `output` grows as it writes, and `exited` gives
 * `{code, signal, stdout, stderr}`.
 */
export function launch(args, { env = {}, input, prefix = [], cwd, program = PROGRAM } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SPANFOLD_"));
  const [command, ...rest] = [...prefix, program, ...args];
  const child = spawn(command, rest, { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  leftovers.processes.add(child);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  // The program may exit without reading its input.
  child.stdin.on("error", () => {}).end(input);
  const exited = once(child, "close").then(([code, signal]) => {
    leftovers.processes.delete(child);
    return { code, signal, ...output };
  });
  return { child, output, exited };
}

/** Runs a command to its end. */
export function run(args, options) {
  return launch(args, options).exited;
}

/** Awaits a command of `run` or `cli`, which must exit with 0, and gives its standard output. */
export async function succeed(command) {
  const { code, stdout, stderr } = await command;
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** Polls until `read` gives something truthy, and returns that. */
export async function until(read, what = String(read)) {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(25)) {
    const value = await read();
    if (value) return value;
  }
  assert.fail(`Gave up waiting for ${what}`);
}

/** Waits for `read` to give a value equal to `expected`, or text that matches it. */
export async function settles(read, expected) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + TIMEOUT_MS; ; await sleep(50)) {
    const actual = await read();
    try {
      return check(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const ANY_PORTS = ["--listen", "127.0.0.1:0", "--grpc-listen", "127.0.0.1:0"];

/**
 * Starts `spanfold serve` and waits until it is ready. Pass an earlier server's `data` to restart on its store. The
 * store is in `cluster` (clickhouse.js), by default the one that the run names; null is the embedded engine.
 */
export async function startServer({ args = [], data = scratchFolder(), token, cluster, ...options } = {}) {
  options.env = { ...storeEnvironment(data, cluster), ...options.env };
  const { child, output, exited } = launch(["serve", "--data", data, ...ANY_PORTS, ...args], options);
  let ended = false;
  void exited.then(() => (ended = true));
  const [, url, grpc] = await until(() => {
    assert.ok(!ended, `The server exited: ${output.stderr}`);
    return /^Open (\S+)$[^]*gRPC +(\S+)\n/m.exec(output.stdout);
  }, "the server to start");
  // A server that nobody waits for must not keep a test file running, as after a failed assertion.
  const handles = [child, child.stdout, child.stderr];
  handles.forEach((handle) => handle.unref());
  const awaitExit = () => {
    if (!ended) handles.forEach((handle) => handle.ref());
    return exited;
  };
  const end = (signal) => {
    child.kill(signal);
    return awaitExit();
  };

  return {
    url,
    /** HOST:PORT */
    grpc,
    data,
    pid: child.pid,
    output,
    get exited() {
      return awaitExit();
    },
    api: new Api(url, { token }),
    /** Runs a command against this server. */
    cli: (words, { env, ...rest } = {}) =>
      run(words, {
        program: options.program,
        env: { SPANFOLD_URL: url, ...(token && { SPANFOLD_TOKEN: token }), ...env },
        ...rest,
      }),
    /** SIGTERM, which must end in a clean exit. */
    async stop() {
      if (ended && child.killed) return;
      const { code, signal, stderr } = await end("SIGTERM");
      assert.deepEqual({ code, signal }, { code: 0, signal: null }, stderr);
    },
    kill: () => end("SIGKILL"),
  };
}
