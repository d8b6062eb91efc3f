// Just enough protobuf to write an OTLP request.

import { nanos, spanId, traceId } from "./otlp.js";

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

/** A length-delimited field. */
export function field(number, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([...varint((number << 3) | 2), ...varint(content.length)]), content]);
}

function timeField(number, time) {
  const bytes = Buffer.alloc(9, (number << 3) | 1);
  bytes.writeBigUInt64LE(nanos(time), 1);
  return bytes;
}

/** An ExportTraceServiceRequest of spans `{trace, id, name, start, text}`, where `text` is an attribute. */
export function toProtobuf(spans) {
  const encoded = spans.map(({ trace = 1, id = 1, name = "work", start = Date.now() - 60_000, text }) =>
    field(
      2,
      field(1, Buffer.from(traceId(trace), "hex")),
      field(2, Buffer.from(spanId(id), "hex")),
      field(5, name),
      timeField(7, start),
      timeField(8, start + 1),
      text ? field(9, field(1, "text"), field(2, field(1, text))) : [],
    ),
  );
  return field(1, field(2, Buffer.concat(encoded)));
}
