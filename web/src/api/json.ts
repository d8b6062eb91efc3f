const MAY_HOLD_LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const ATTRIBUTE_FIELDS = new Set(["attributes", "resource"]);

/**
 * JSON.parse, except that an attribute's integer keeps every digit, as a bigint where it must.
 * Other numbers stay doubles: they are measures, and the pages do arithmetic on them.
 */
export function parseReply(text: string): unknown {
  const reply: unknown = JSON.parse(text);
  if (!MAY_HOLD_LONG_INTEGER.test(text)) return reply;
  // A reviver can't see a number's digits in every browser, so read the text again with the long ones in quotes.
  const quoted: unknown = JSON.parse(
    text.replace(STRING_OR_NUMBER, (token) => (isLongInteger(token) ? `"${token}"` : token)),
  );
  return restoreDigits(reply, quoted, false);
}

function isLongInteger(token: string): boolean {
  return /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));
}

/** Walks both readings together. The server bounds the nesting of attributes, and so this recursion. */
function restoreDigits(value: unknown, quoted: unknown, inAttributes: boolean): unknown {
  if (typeof value === "number") return inAttributes && typeof quoted === "string" ? BigInt(quoted) : value;
  if (typeof value !== "object" || value === null) return value;
  const fields = value as Record<string, unknown>;
  const quotedFields = quoted as Record<string, unknown>;
  for (const key of Object.keys(fields)) {
    fields[key] = restoreDigits(fields[key], quotedFields[key], inAttributes || ATTRIBUTE_FIELDS.has(key));
  }
  return value;
}
