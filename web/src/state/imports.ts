// Trace files on their way into the store. This outlives the page that an import started from.

import { refresh } from "../api/cache";
import { request } from "../api/client";
import type { ImportResult } from "../api/types";
import { parseTime, SECOND } from "../lib/time";
import { toWindow } from "../lib/timeWindow";
import { explorerHref, traceHref } from "./links";
import { navigate } from "./location";
import { createStore } from "./store";

/** The server's own limit. It may hang up on a longer body, which a browser would report as a network fault. */
const MAX_FILE_BYTES = 64 * 2 ** 20;

/** It has neither a result nor a failure while it is under way. */
export interface Import {
  file: File;
  result?: ImportResult;
  failure?: string;
}

export const imports = createStore<Import[]>([]);

export function chooseFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => void importFiles([...(input.files ?? [])]));
  input.click();
}

/** Imports the files in turn, then shows what they held. */
export async function importFiles(files: File[]): Promise<void> {
  const underWay = imports.get().filter(({ result, failure }) => !result && !failure);
  imports.set([...underWay, ...files.map((file) => ({ file }))]);
  const results: ImportResult[] = [];
  for (const file of files) {
    const outcome = await upload(file);
    imports.set(imports.get().map((entry) => (entry.file === file ? outcome : entry)));
    if (outcome.result) results.push(outcome.result);
  }
  const destination = hrefOf(results);
  if (destination) navigate(destination);
  await refresh();
}

async function upload(file: File): Promise<Import> {
  if (file.size > MAX_FILE_BYTES) {
    return { file, failure: "It is over 64 MiB. Load it from a terminal: spanfold import FILE" };
  }
  try {
    return { file, result: await request<ImportResult>("import", { method: "POST", body: file }) };
  } catch (error) {
    return { file, failure: error instanceof Error ? error.message : String(error) };
  }
}

/** The one trace that the files held, or else a window over all of them. */
function hrefOf(results: ImportResult[]): string | undefined {
  const [traceId, ...others] = new Set(results.map((result) => result.trace_id));
  if (traceId && others.length === 0) return traceHref(traceId);
  const times = results.flatMap(({ from, to }) => (from && to ? [parseTime(from), parseTime(to)] : []));
  if (times.length === 0) return undefined;
  return explorerHref([], toWindow({ start: Math.min(...times), end: Math.max(...times) + SECOND }));
}
