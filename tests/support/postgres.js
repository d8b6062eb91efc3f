// A scratch PostgreSQL on loopback, from the system's packages, and sessions with it through psql.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "./ports.js";
import { scratchFolder, until } from "./server.js";

/** Debian keeps the server's programs off the PATH. */
export function program(name) {
  const root = "/usr/lib/postgresql";
  const versions = existsSync(root) ? readdirSync(root).sort((a, b) => b - a) : [];
  const version = versions.find((each) => existsSync(join(root, each, "bin/postgres")));
  return version ? join(root, version, "bin", name) : name;
}

/** PostgreSQL refuses to run as root. */
const NOBODY = 65534;
const owner = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

const running = new Set();
process.prependListener("exit", () => running.forEach((child) => child.kill("SIGQUIT")));

function ownedFolder() {
  const folder = scratchFolder();
  if (owner.uid) chownSync(folder, owner.uid, owner.gid);
  return folder;
}

/** One connection. The first error ends it. */
export class Session {
  #child;
  #output = "";
  #errors = "";
  #waiting;

  constructor(dsn) {
    this.#child = spawn(program("psql"), ["-XAtq", "-v", "ON_ERROR_STOP=1", dsn], {
      env: { ...process.env, PGTZ: "UTC", PGCLIENTENCODING: "UTF8" },
    });
    this.#child.stdin.on("error", () => {});
    this.#child.stderr.on("data", (text) => (this.#errors += text));
    this.#child.stdout.setEncoding("utf8").on("data", (text) => {
      this.#output += text;
      if (this.#output.endsWith("--end--\n")) this.#waiting.resolve(this.#output.slice(0, -"--end--\n".length));
    });
    this.closed = once(this.#child, "close").then(() => this.#waiting?.reject(new Error(this.#errors)));
  }

  /** Gives what psql prints. */
  async run(sql) {
    assert.equal(this.#child.exitCode, null, `The session has ended: ${this.#errors}`);
    this.#output = "";
    this.#child.stdin.write(`${sql};\n\\echo --end--\n`);
    return (await new Promise((resolve, reject) => (this.#waiting = { resolve, reject }))).trimEnd();
  }

  /** A query's rows as objects. */
  async rows(query) {
    return JSON.parse(await this.run(`SELECT coalesce(json_agg(q), '[]') FROM (${query}) AS q`));
  }

  close() {
    this.#child.stdin.end();
    return this.closed;
  }
}

class Postgres {
  #child;

  constructor(folder, settings) {
    Object.assign(this, { folder, settings });
  }

  /** The same port again after a crash. */
  async start() {
    const port = this.port ?? (await freePort());
    const settings = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", ...this.settings };
    const args = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(program("postgres"), ["-D", this.folder, ...args], {
      ...owner,
      cwd: this.folder,
      env: { ...process.env, LC_ALL: "C" },
      stdio: ["ignore", "ignore", "pipe"],
    });
    running.add((this.#child = child));
    let log = "";
    let ended = false;
    child.stderr.on("data", (text) => (log += text));
    child.on("close", () => (ended = running.delete(child)));
    await until(() => ended || /ready to accept (read-only )?connections/.test(log), "PostgreSQL to start");
    // Another process may have taken the port since it was free.
    if (ended && !this.port && log.includes("Address already in use")) return this.start();
    assert.ok(!ended, log);
    this.port = port;
    return this;
  }

  /** Ends it without a shutdown, so that the next start recovers. */
  async crash() {
    if (running.has(this.#child) && this.#child.kill("SIGQUIT")) await once(this.#child, "close");
  }

  dsn(database = "postgres", user = "postgres") {
    return `postgresql://${user}@127.0.0.1:${this.port}/${database}`;
  }

  /** Runs SQL in a session of its own. */
  async run(sql, database) {
    const session = new Session(this.dsn(database));
    return session.run(sql).finally(() => session.close());
  }

  /** A read-only copy that follows this server. */
  startReplica() {
    const folder = ownedFolder();
    const args = ["-D", folder, "-d", this.dsn(), "--write-recovery-conf", "--checkpoint=fast", "--no-sync"];
    execFileSync(program("pg_basebackup"), args, { ...owner, cwd: folder });
    return new Postgres(folder, this.settings).start();
  }
}

/** End it with `crash`. */
export function startPostgres(settings = { fsync: "off", jit: "off", shared_buffers: "16MB" }) {
  const folder = ownedFolder();
  const args = ["-D", folder, "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"];
  execFileSync(program("initdb"), args, { ...owner, cwd: folder });
  return new Postgres(folder, settings).start();
}
