// Real ClickHouse nodes on loopback, run from the engine's library. They can't replicate.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { queryEach } from "./clickhouse.js";
import { freePort } from "./ports.js";
import { scratchFolder, until } from "./server.js";

export const NODE_PROGRAM = fileURLToPath(new URL("../../build/tests/clickhouse_node", import.meta.url));
const HOST = "127.0.0.1";
const USER = "spanfold";
const CLUSTER = "shards";

/** What the manual asks for. Each test has databases of its own, which it drops at its end. */
const GRANTS = readFileSync(new URL("../../docs/cluster.md", import.meta.url), "utf8")
  .match(/^GRANT .*(?= TO spanfold;$)/gm)
  .flatMap((grant) => [grant, grant.replace(" spanfold.*", " spanfold_test*.*")])
  .concat("GRANT DROP DATABASE ON spanfold_test*.*");

/** The program serves for as long as its query runs. */
const SERVE = `SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;
  SELECT sleep(3) FROM numbers(1e9) SETTINGS max_block_size = 1 FORMAT Null`;

/** An array repeats its element. */
function toXml(value) {
  if (typeof value !== "object") return value;
  return Object.entries(value)
    .flatMap(([name, items]) => [items].flat().map((item) => `<${name}>${toXml(item)}</${name}>`))
    .join("\n");
}

function configuration(nodes, password) {
  const access = { networks: { ip: HOST }, profile: "default" };
  return {
    mark_cache_size: 128 << 20,
    background_pool_size: 16,
    max_parts_cleaning_thread_pool_size: 4,
    users_config: "config.xml",
    profiles: { default: {} },
    users: {
      // The program itself runs as `default`, which can't have a password.
      default: { ...access, password: "", grants: { query: "GRANT SYSTEM LISTEN ON *.*" } },
      [USER]: { ...access, password, grants: { query: GRANTS } },
    },
    remote_servers: {
      [CLUSTER]: {
        shard: nodes.map(({ tcpPort }) => ({ replica: { host: HOST, port: tcpPort, user: USER, password } })),
      },
    },
  };
}

class Node {
  folder = scratchFolder();

  constructor(httpPort, tcpPort, password) {
    Object.assign(this, { httpPort, tcpPort, password, address: `${HOST}:${httpPort}` });
  }

  /** Starts on the files that it had, and waits until it answers. */
  async start() {
    const options = {
      "config-file": join(this.folder, "config.xml"),
      path: join(this.folder, "data"),
      listen_host: HOST,
      http_port: this.httpPort,
      tcp_port: this.tcpPort,
      query: SERVE,
      // A node that crashes says in which query.
      "logger.console": 1,
      "log-level": "fatal",
    };
    const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    this.process = spawn(NODE_PROGRAM, args, { env: { TZ: "UTC" }, stdio: ["ignore", "ignore", "inherit"] });
    // A node must not keep a test file running after a failed assertion. It ends with its starter.
    this.process.unref();
    this.exited = once(this.process, "exit");
    await until(() => {
      assert.equal(this.process.exitCode, null, "The node exited");
      return this.query("SELECT 1").catch(() => false);
    }, "a node to start");
  }

  async kill() {
    this.process.ref();
    this.process.kill("SIGKILL");
    await this.exited;
  }

  /** A statement's rows as tab-separated text. */
  async query(sql) {
    return (await queryEach(`http://${USER}:${this.password}@${this.address}`, sql))[0];
  }
}

/** Gives `{nodes, url, name, env, stop}`. A single node is used without a cluster, so its `name` is empty. */
export async function startCluster({ shards = 2 } = {}) {
  const password = randomBytes(12).toString("hex");
  const nodes = [];
  while (nodes.length < shards) nodes.push(new Node(await freePort(), await freePort(), password));
  for (const node of nodes)
    writeFileSync(join(node.folder, "config.xml"), toXml({ clickhouse: configuration(nodes, password) }));
  await Promise.all(nodes.map((node) => node.start()));

  const url = `http://${USER}:${password}@${nodes.map((node) => node.address).join(",")}`;
  const name = shards > 1 ? CLUSTER : "";
  const stop = () => Promise.all(nodes.map((node) => node.kill()));
  return { nodes, url, name, env: { CLICKHOUSE_URL: url, CLICKHOUSE_CLUSTER: name }, stop };
}
