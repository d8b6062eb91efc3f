// HTTP by hand, for what `fetch` won't send.

import { once } from "node:events";
import { connect } from "node:net";
import { until } from "../support/server.js";

/** A connection to the server. `text` is all that has arrived, and `closed` settles when it ends. */
export async function openWire(server) {
  const socket = connect(new URL(server.url).port, "127.0.0.1");
  await once(socket, "connect");
  const wire = {
    socket,
    text: "",
    write: (bytes) => new Promise((resolve) => socket.write(bytes, resolve)),
    sees: (pattern) => until(() => pattern.exec(wire.text), `${pattern}`),
    closed: new Promise((resolve) => socket.on("close", resolve)),
  };
  // A reset is one of the ways in which a server hangs up.
  socket.on("error", () => {}).on("data", (bytes) => (wire.text += bytes.toString("latin1")));
  return wire;
}

export function head(line, headers = {}) {
  const fields = Object.entries({ Host: "localhost", ...headers }).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${line} HTTP/1.1\r\n${fields.join("")}\r\n`;
}

/** Sends bytes, and gives all that the server says before it hangs up. */
export async function exchange(server, bytes) {
  const wire = await openWire(server);
  await wire.write(bytes);
  await wire.closed;
  return wire.text;
}
