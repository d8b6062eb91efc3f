// Files for the commands to read.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../support/server.js";

const fixture = (name) => fileURLToPath(new URL(`../formats/fixtures/${name}`, import.meta.url));

export const OTLP_FILE = fixture("otlp.jsonl");
export const JAEGER_FILE = fixture("jaeger.json");
export const ZIPKIN_FILE = fixture("zipkin.json");

/** The path of a new file with this content. */
export function fileOf(content) {
  const path = join(scratchFolder(), "input");
  writeFileSync(path, content);
  return path;
}
