// Senders that ask too much of a server.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { toProtobuf } from "../support/protobuf.js";

export const MiB = 2 ** 20;
export const SPANS_PER_BATCH = 1000;

/** The most memory that the server has ever had. */
export function peakMemory({ pid }) {
  return 1024 * /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1];
}

/** Gives the status of an export, once it has checked that a retryable refusal says when to come back. */
export function post(server, body, { agent, headers } = {}) {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", agent, headers: { "Content-Type": "application/x-protobuf", ...headers } };
    const call = request(`${server.url}/v1/traces`, options, (reply) => {
      const retryable = [429, 503].includes(reply.statusCode);
      if (retryable !== reply.headers["retry-after"] > 0) reject(new Error(`Retry-After with ${reply.statusCode}`));
      reply.resume().on("end", () => resolve(reply.statusCode));
    });
    call.on("error", reject).end(body);
  });
}

/** Makes batches of the benchmark's size, each with traces of its own. */
function batchMaker() {
  const placeholder = "feedfacefeedface";
  const spans = Array.from({ length: SPANS_PER_BATCH }, (_, index) => ({
    trace: placeholder + (index >> 3).toString(16).padStart(16, "0"),
    id: index + 1,
    text: `${index} `.repeat(64),
  }));
  const template = toProtobuf(spans);
  const places = [];
  for (let at = 0; (at = template.indexOf(placeholder, at + 1, "hex")) > 0;) places.push(at);
  assert.equal(places.length, SPANS_PER_BATCH);
  let made = 0;
  return () => {
    const batch = Buffer.from(template);
    made++;
    for (const place of places) batch.writeUInt32BE(made, place);
    return batch;
  };
}

/** Many senders that never pause, whatever they are told, until `enough(replies)`. Gives the replies by status. */
export async function flood(server, senders, enough) {
  const agent = new Agent({ keepAlive: true });
  const nextBatch = batchMaker();
  const replies = {};
  const send = async () => {
    for (let batch = nextBatch(); !enough(replies);) {
      const status = await post(server, batch, { agent });
      replies[status] = (replies[status] ?? 0) + 1;
      if (status === 200) batch = nextBatch();
    }
  };
  await Promise.all(Array.from({ length: senders }, send));
  agent.destroy();
  return replies;
}
