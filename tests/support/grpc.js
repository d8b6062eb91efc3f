// A unary gRPC call over plain HTTP/2, so that tests choose every byte.

import { connect } from "node:http2";

export const TRACE_EXPORT = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
export const GRPC = {
  ok: 0,
  invalid: 3,
  forbidden: 7,
  exhausted: 8,
  unimplemented: 12,
  unavailable: 14,
  unauthenticated: 16,
};

/** Gives `{code, message, details, reply}`. With `ca` it uses TLS. A `message` of null never arrives. */
export function grpcCall(address, path, message, { metadata, encoding, ca } = {}) {
  const session = connect(`${ca ? "https" : "http"}://${address}`, { ca });
  return new Promise((resolve, reject) => {
    const call = session.on("error", reject).request({
      ":method": "POST",
      ":path": path,
      "content-type": "application/grpc",
      te: "trailers",
      ...(encoding && { "grpc-encoding": encoding }),
      ...metadata,
    });
    const pieces = [];
    const finish = (headers) =>
      resolve({
        code: Number(headers["grpc-status"]),
        message: decodeURIComponent(headers["grpc-message"] ?? ""),
        details: Buffer.from(headers["grpc-status-details-bin"] ?? "", "base64"),
        reply: Buffer.concat(pieces).subarray(5),
      });
    let last = {};
    for (const event of ["response", "trailers"]) call.on(event, (headers) => (last = headers));
    call.on("data", (piece) => pieces.push(piece)).on("error", reject);
    call.on("end", () => finish(last));
    if (message === null) return;
    const frame = Buffer.from([encoding ? 1 : 0, 0, 0, 0, 0]);
    frame.writeUInt32BE(message.length, 1);
    call.end(Buffer.concat([frame, message]));
  }).finally(() => session.destroy());
}
