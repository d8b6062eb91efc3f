// Time, CPU, memory and disk, as seen from outside a process.

import { execFile, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const TICKS_A_SECOND = 100;

export const percentile = (numbers, share) => numbers.toSorted((a, b) => a - b)[Math.ceil(numbers.length * share) - 1];

export const geometricMean = (numbers) => numbers.reduce((product, number) => product * number) ** (1 / numbers.length);

export const summarize = ([cold, ...warm]) => ({ cold, p50: percentile(warm, 0.5), p95: percentile(warm, 0.95) });

/**
 * Times `call(0)`, which is the cold one, and then `call(1)` to `call(count)`, in milliseconds. Each must ask
 * something else, so that no cache answers.
 */
export const timeCalls = async (count, call) => (await timeInTurns(count, [call]))[0];

/** The same for several calls, which take turns, so that a machine's slow minute is slow for all of them. */
export async function timeInTurns(count, calls) {
  const times = calls.map(() => []);
  for (let i = 0; i <= count; ++i) {
    for (const [turn, call] of calls.entries()) {
      const began = performance.now();
      await call(i);
      times[turn].push(performance.now() - began);
    }
  }
  return times.map(summarize);
}

export async function secondsFor(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** User and system time of all its threads so far. */
export function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

/** The most that it has held since it started, or since `resetPeakMemory`. */
export function peakMiB(pid) {
  return Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

export function resetPeakMemory(pid) {
  writeFileSync(`/proc/${pid}/clear_refs`, "5");
}

/** Waits until its merges are over: it has used under a tenth of a core for three seconds on end. */
export async function settle(pid) {
  for (let calm = 0; calm < 3;) {
    const before = cpuSeconds(pid);
    await sleep(1000);
    calm = cpuSeconds(pid) - before < 0.1 ? calm + 1 : 0;
  }
}

/** The blocks that its files take, without Spanfold's ballast. Files may go meanwhile. */
export function diskBytes(folder) {
  return parseInt(spawnSync("du", ["--summarize", "--block-size=1", "--exclude=ballast", folder]).stdout);
}

/** Runs build/bench/NAME with a plan as JSON, and gives the JSON that it prints. */
export async function runProgram(name, plan) {
  const program = fileURLToPath(new URL(`../../build/bench/${name}`, import.meta.url));
  const { stdout } = await promisify(execFile)(program, [JSON.stringify(plan)], { maxBuffer: Infinity });
  return JSON.parse(stdout);
}
