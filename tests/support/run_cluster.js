// The body of scripts/cluster.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { startCluster } from "./cluster.js";

const words = process.argv.slice(2);
const shards = words[0] === "--shards" ? Number(words.splice(0, 2)[1]) : 2;
if (!Number.isInteger(shards) || shards < 1 || words[0]?.startsWith("-")) {
  console.error("usage: scripts/cluster [--shards N] [COMMAND...]");
  process.exit(2);
}

const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
const cluster = await startCluster({ shards });
if (words.length > 0) {
  const command = spawn(words[0], words.slice(1), { stdio: "inherit", env: { ...process.env, ...cluster.env } });
  void interrupted.then(([signal]) => command.kill(signal));
  process.exitCode = (await once(command, "exit"))[0] ?? 1;
} else {
  for (const [name, value] of Object.entries(cluster.env)) console.log(`${name}=${value}`);
  console.error("Ctrl-C stops the nodes and deletes their data.");
  for (const node of cluster.nodes) node.process.ref();
  await interrupted;
}
await cluster.stop();
