// Receivers on loopback, and a server that evaluates often.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { startServer, until } from "../support/server.js";

/** Keeps each body in `bodies`. `answer` is a status, or a function that is given the response. */
export async function startReceiver(test, answer = 200) {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    receiver.bodies.push(body);
    if (typeof receiver.answer === "function") receiver.answer(response);
    else response.writeHead(receiver.answer).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  const receiver = {
    answer,
    bodies: [],
    url: `http://127.0.0.1:${server.address().port}/secret-path`,
    gets: (matches) => until(() => receiver.bodies.find(matches), String(matches)),
  };
  return receiver;
}

/** `receivers` has `KIND:URL` by name. */
export async function startAlerting(test, receivers, options) {
  const named = Object.entries(receivers).flatMap((receiver) => ["--receiver", receiver.join("=")]);
  const server = await startServer({
    args: ["--alert-interval", "1s", "--public-url", "https://traces.example", ...named],
    ...options,
  });
  test.after(() => server.stop());
  return server;
}

export const putRule = (api, name, rule) => api.expect("PUT", `alerts/rules/${name}`, { json: rule });

let lastTrace = 0;
export const recentSpans = (count, span) =>
  Array.from({ length: count }, () => ({ trace: ++lastTrace, start: Date.now() - 200, ...span }));
