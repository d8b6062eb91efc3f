// A TCP proxy between Spanfold and the nodes, in which a test injects faults.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Transform } from "node:stream";
import { createServer as createTlsServer } from "node:tls";

/**
 * Passes connections to its `addresses` on to `nodes`, ending TLS if `tls` has a `cert` and a `key`. Set `onInsert` to
 * take over the next connection that begins an insert of spans: it gets `{client, upstream, head}` once the request's
 * head has gone through. While `stalled` is set, whatever is sent is taken and never answered.
 */
export async function startRelay(nodes, tls) {
  const relay = { addresses: [] };
  const accept = (node, client) => {
    const upstream = connect(node.httpPort, "127.0.0.1");
    for (const socket of [client, upstream]) socket.on("error", () => {}).unref();
    upstream.on("close", () => client.destroySoon());
    const valve = new Transform({ transform: (bytes, _, pass) => pass(null, relay.stalled ? undefined : bytes) });
    client.once("data", (head) => {
      if (relay.stalled) return;
      upstream.write(head);
      const { onInsert } = relay;
      if (!onInsert || !head.includes("INSERT%20INTO%20span_rows"))
        return void client.pipe(valve).pipe(upstream).pipe(client);
      relay.onInsert = undefined;
      onInsert({ client, upstream, head: String(head) });
    });
  };
  for (const node of nodes) {
    const server = (tls ? createTlsServer : createServer)(tls, (client) => accept(node, client));
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    relay.addresses.push(`127.0.0.1:${server.address().port}`);
  }
  return relay;
}
