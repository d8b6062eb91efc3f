// Writes the licences of all that is built into Spanfold or shipped with it: `node packaging/notices.js FILE`.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const web = fileURLToPath(new URL("../web", import.meta.url));
const read = (path) => readFileSync(path, "utf8");

/** Libraries whose headers or data end up in the program, by Debian package. The others are linked at run time. */
const BUILT_IN =
  /^(libboost[\d.]*|libcli11|libfmt|libhowardhinnant-date|libprotozero|libsimdjson|libspdlog)-dev$|^uap-core$/;

function systemNotices() {
  const names = existsSync("/usr/share/doc") ? readdirSync("/usr/share/doc") : [];
  return names
    .map((name) => [name, join("/usr/share/doc", name, "copyright")])
    .filter(([name, path]) => BUILT_IN.test(name) && existsSync(path))
    .map(([name, path]) => [name, read(path)]);
}

function pageNotices() {
  return Object.entries(JSON.parse(read(join(web, "package-lock.json"))).packages)
    .filter(([path, { dev, optional }]) => path && !dev && !optional)
    .map(([path, { version, license }]) => {
      const file = readdirSync(join(web, path)).find((name) => /^licen[cs]e/i.test(name));
      return [`${path.split("node_modules/").at(-1)} ${version}`, file ? read(join(web, path, file)) : license];
    });
}

/** The engine carries the licences of its own parts in a table. */
function engineNotices() {
  const engine = createRequire(import.meta.url)("@chdb/lib-linux-x64-gnu");
  const sql = `SELECT 'In the engine: ' || arrayStringConcat(arraySort(groupUniqArray(library_name)), ', ') AS names,
                      toValidUTF8(license_text)
               FROM system.licenses GROUP BY license_text ORDER BY names`;
  const parts = JSON.parse(engine.Query(sql, "JSONCompact")).data;
  const apache = parts.find(([, text]) => /^\s*Apache License\s+Version 2\.0/.test(text))[1];
  return [["The engine: chDB and ClickHouse, copyright ClickHouse, Inc. and chDB's authors", apache], ...parts];
}

const rule = "=".repeat(100);
const notices = [...systemNotices(), ...pageNotices(), ...engineNotices()];
writeFileSync(process.argv[2], notices.map(([name, text]) => `${rule}\n${name}\n${rule}\n\n${text}\n`).join("\n"));
